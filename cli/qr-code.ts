export async function printQrCode(text: string): Promise<void> {
  const { toString: draw } = await import('qrcode').then((module) => module.default);
  // Black on white whatever the terminal's theme, by colours that `console` would spell out.
  const style = process.stdout.isTTY
    ? ({ type: 'terminal', small: true } as const)
    : ({ type: 'utf8' } as const);
  process.stdout.write(`\n${await draw(text, style)}\n`);
}
