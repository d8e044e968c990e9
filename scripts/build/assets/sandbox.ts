export async function writeSandboxAssets(_folder: string): Promise<string[]> {
  return [];
}
