/** Requests can overtake each other and keystrokes must not, so what is typed during one goes in the next. */
export function inOrder(
  send: (keys: string) => Promise<unknown>,
  onError: (error: unknown) => void,
): (keys: string) => void {
  let unsent = '';
  let sending = false;
  async function flush(): Promise<void> {
    sending = true;
    while (unsent) {
      const keys = unsent;
      unsent = '';
      await send(keys).catch(onError);
    }
    sending = false;
  }
  return (keys) => {
    unsent += keys;
    if (!sending) void flush();
  };
}
