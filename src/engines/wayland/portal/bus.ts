import dbus, { type Message, type MessageBus } from 'dbus-native';
import { type Address, methodCall } from '../../linux/dbus-message.ts';
import { DescriptorSocket } from '../client/socket.ts';

const ANSWER_LIMIT_MS = 20_000;

export const variant = (signature: string, value: unknown): unknown => new dbus.Variant(signature, value);

function socketPathOf(address: string): string {
  const [, kind, path] = /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  if (!path) throw new Error(`the session bus is at ${address}`);
  return `${kind === 'abstract' ? '\0' : ''}${decodeURIComponent(path)}`;
}

/** The session bus, over a socket that can receive descriptors. Methods and signals have their interface in front. */
export class Bus {
  readonly #socket: DescriptorSocket;
  readonly #bus: MessageBus;

  constructor(address: string) {
    this.#socket = new DescriptorSocket(socketPathOf(address));
    this.#bus = dbus.createClient({ stream: this.#socket, timeout: ANSWER_LIMIT_MS, plainValues: true });
    this.#bus.connection.on('error', () => this.close());
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  /** Known once any call has been answered. */
  get ownName(): string {
    return this.#bus.name ?? '';
  }

  async call<Answer>(target: Address, method: string, signature = '', ...body: unknown[]): Promise<Answer> {
    return (await this.#invoke(target, method, signature, body)).body?.[0] as Answer;
  }

  /** The caller owns the descriptor. */
  async callForFd(target: Address, method: string, signature: string, ...body: unknown[]): Promise<number> {
    const { fds: [fd] = [] } = await this.#invoke(target, method, signature, body);
    return fd;
  }

  property<Value>(target: Address, owner: string, name: string): Promise<Value> {
    return this.call(target, 'org.freedesktop.DBus.Properties.Get', 'ss', owner, name);
  }

  /** Listens to one object's signal. Any program can address a signal to us, so the sender is checked. */
  async listen<Body extends unknown[]>(
    [name, path]: Address,
    signal: string,
    listener: (...body: Body) => void,
  ): Promise<void> {
    const sender = await this.#bus.invokeDbus<string>({ member: 'GetNameOwner', signature: 's', body: [name] });
    this.#bus.connection.on('message', (message: Message) => {
      if (message.sender === sender && message.path === path && `${message.interface}.${message.member}` === signal)
        listener(...((message.body ?? []) as Body));
    });
    this.#bus.connection.setMaxListeners(0);
    await this.#bus.addMatch(`type='signal',sender='${sender}',path='${path}'`);
  }

  /** Closes the connection when a program leaves the bus. */
  async closeWith(name: string): Promise<void> {
    this.#bus.connection.on('message', ({ sender, member, body }: Message) => {
      if (sender === 'org.freedesktop.DBus' && member === 'NameOwnerChanged' && body?.[0] === name && body[1])
        this.close();
    });
    await this.#bus.addMatch(`type='signal',member='NameOwnerChanged',arg0='${name}'`);
  }

  close(): void {
    this.#socket.destroy();
  }

  #invoke(target: Address, method: string, signature: string, body: unknown[]): Promise<Message> {
    return new Promise((resolve, reject) =>
      this.#bus.invoke(methodCall(target, method, signature, body), function (this: { message: Message }, error) {
        if (error) reject(error);
        else resolve(this.message);
      }),
    );
  }
}
