export async function writeLiveViewAssets(_folder: string): Promise<string[]> {
  return [];
}
