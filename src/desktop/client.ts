/** What the server remembers for one of its clients, apart from all others. */
export class Client {
  readonly id: string;
  /** As the client introduced itself. */
  name: string | undefined;

  constructor(id: string) {
    this.id = id;
  }
}
