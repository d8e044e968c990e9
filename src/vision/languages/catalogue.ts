// The languages that are read without any setting, and what gives each of them away.

export const ENGLISH = 'eng';

export const BUILT_IN_PACKS = [
  'jpn',
  'kor',
  'chi_sim',
  'rus',
  'chi_tra',
  'deu',
  'fra',
  'spa',
  'por',
  'ita',
  'pol',
] as const;
type BuiltInPack = (typeof BUILT_IN_PACKS)[number];

/** The English model makes nonsense of these scripts, so their packs are tried where it is unsure. */
export const OTHER_SCRIPT_PACKS: readonly string[] = BUILT_IN_PACKS.slice(0, 5);
export const HAN_PACKS: readonly string[] = ['chi_sim', 'jpn', 'chi_tra'];

/** Whether a pack is for characters that each fill a square. */
export const isCjkPack = (name: string): boolean => /^(chi|jpn|kor)/.test(name);
export const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー々]/u;

/** In the order in which a text is tested: kana settle that its ideographs are Japanese. */
const LETTERS: readonly (readonly [RegExp, readonly BuiltInPack[]])[] = [
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, ['jpn']],
  [/\p{sc=Hangul}/u, ['kor']],
  [/\p{sc=Han}/u, ['chi_sim', 'jpn', 'chi_tra']],
  [/\p{sc=Cyrillic}/u, ['rus']],
  [/[ąćęłńśźż]/i, ['pol']],
  [/[äöüß]/i, ['deu']],
  [/[ãõ]/i, ['por']],
  [/[ñ¿¡]/i, ['spa']],
  [/[ìò]/i, ['ita']],
  [/[áíóú]/i, ['spa']],
  [/[àâçéèêëîïôùûœ]/i, ['fra']],
];

/** The packs that may be needed to read a text. */
export function packsForText(text: string): readonly string[] {
  const composed = text.normalize('NFC');
  return LETTERS.find(([letters]) => letters.test(composed))?.[1] ?? [];
}

const LOCALES = new Map(
  Object.entries({
    ru: 'rus',
    zh: 'chi_sim',
    ja: 'jpn',
    ko: 'kor',
    de: 'deu',
    fr: 'fra',
    es: 'spa',
    pt: 'por',
    it: 'ita',
    pl: 'pol',
  }),
);

/** For a locale such as `de_AT.UTF-8` or `zh-Hant-HK`. */
export function packForLocale(locale: string): string | undefined {
  if (/^zh[-_](TW|HK|MO|Hant)/i.test(locale)) return 'chi_tra';
  return LOCALES.get(locale.toLowerCase().split(/[-_.@]/)[0]);
}

/**
 * Frequent words and endings, as the English model reads them: without accents, but for é.
 * None of them is English, or common in code.
 */
const MARKER_WORDS: readonly (readonly [BuiltInPack, string])[] = [
  [
    'deu',
    `der das und oder nicht mit von zum zur auf aus bei beim ein eine einen ist sind wird werden wenn nach alle keine? neue?[rs]?
    datei(en)? bearbeiten ansicht hilfe abbrechen speichern suchen fenster ordner drucken farbe seite schrift\\w* weiter
    \\w{3,}ung(en)? \\w{2,}(keit|heit|lich|ieren|iert|zeigen|ischen?|liche[nrs]?) \\w*zeich\\w+ \\w+schen`,
  ],
  [
    'fra',
    `le les une du et pour dans avec sur pas est sont aux cette tous toutes? aucune? fichiers? affichage afficher aide annuler
    enregistrer rechercher ouvrir fermer outils nouveau nouvelle dossiers? taille couleurs? imprimer supprimer quitter
    [ld]['’][aeiouéh]\\w+ \\w{3,}(eurs?|eaux?|ée?s?|ées|iques|aires?|ez) \\w*é\\w*é\\w* (dé|ré|pré|sé)\\w{3,}`,
  ],
  [
    'spa',
    `el los las por para una archivos? ayuda cancelar guardar buscar abrir cerrar nuevo nueva ventanas? herramientas carpetas?
    nombre mostrar aceptar usar fuente todos ninguno imprimir siguiente \\w{2,}(ci[oé6]n|ciones|idad|miento|ados?|adas?|ando)`,
  ],
  [
    'por',
    `da dos das um uma para ao nao arquivos? ficheiros? ajuda cancelar salvar pesquisar abrir fechar novo janelas? ferramentas
    pastas? nome exibir mostrar usar fonte tamanho nenhum imprimir todos \\w{2,}([cg¢]+[aãdé]o|[cg¢]+[oõd6é]es|idade|agem|ados?|adas?|ando) \\w+(lh|nh)[ao]s?`,
  ],
  [
    'ita',
    `il di gli della delle dei nel nella che sono una modifica visualizza aiuto annulla salva cerca apri chiudi nuovo nuova
    finestra strumenti cartella nome mostra stampa nessuno carattere \\w{2,}(zion[ei]|sion[ei]|aggio|ett[oi]|ell[oi]|izza\\w{0,2}|at[oi]|menti|ore?i)`,
  ],
  [
    'pol',
    `nie jest dla lub oraz przy przez jako plik\\w* edycja widok pomoc anuluj zapisz szukaj zamknij now[ye] okn[oa] nazwa brak
    \\w*(rz[eya]|sz[ceyuk]|cz[neyak])\\w+ \\w{2,}(cj[aiei]|owanie|enie|anie|ego|ych|uj|ow[ya]|nia)`,
  ],
];
const TELLTALE_PATTERNS = MARKER_WORDS.map(
  ([pack, words]) => [pack, new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`)] as const,
);

/** The languages in Latin letters that a word speaks for. */
export function packsForWord(word: string): string[] {
  const bare = word.toLowerCase().replace(/^[("“„«]+|[)"”».,:;?!…]+$/g, '');
  return bare.length > 24 ? [] : TELLTALE_PATTERNS.filter(([, pattern]) => pattern.test(bare)).map(([pack]) => pack);
}
