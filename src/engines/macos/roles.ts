import type { Role } from '../../desktop/accessibility.ts';

const BY_SUBROLE: Partial<Record<string, Role>> = {
  AXSecureTextField: 'password',
  AXTabButton: 'tab',
  AXToggle: 'toggle',
  AXToggleButton: 'toggle',
  AXSwitch: 'toggle',
  AXApplicationDialog: 'dialog',
  AXApplicationAlertDialog: 'dialog',
};

const BY_ROLE: Partial<Record<string, Role>> = {
  AXButton: 'button',
  AXMenuButton: 'button',
  AXColorWell: 'button',
  AXDisclosureTriangle: 'toggle',
  AXCheckBox: 'checkbox',
  AXRadioButton: 'radio',
  AXTextField: 'input',
  AXTextArea: 'input',
  AXComboBox: 'input',
  AXDateField: 'input',
  AXTimeField: 'input',
  AXSecureTextField: 'password',
  AXPopUpButton: 'select',
  AXSlider: 'slider',
  AXIncrementor: 'slider',
  AXProgressIndicator: 'progress',
  AXBusyIndicator: 'progress',
  AXLevelIndicator: 'progress',
  AXLink: 'link',
  AXMenuBarItem: 'menu',
  AXMenuItem: 'menu-item',
  AXRow: 'item',
  AXCell: 'cell',
  AXStaticText: 'label',
  AXHeading: 'heading',
  AXImage: 'icon',
  AXLayoutArea: 'canvas',
  AXSheet: 'dialog',
  AXPopover: 'dialog',
  AXScrollArea: 'group',
};

/** Undefined for a container, which counts only if it has a name. */
export const roleOf = (role: string, subrole: string): Role | undefined => BY_SUBROLE[subrole] ?? BY_ROLE[role];
