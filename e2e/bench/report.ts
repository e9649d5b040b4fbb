import type { Figure } from './measure.ts';

const HEAD = '| | measured | floor | ratio | target |\n|---|---|---|---|---|';

function judged({ value, floor }: Figure): number {
  return floor ? value / floor.value : value;
}

/** A figure that is not a number misses its target too. */
export function isMissed(figure: Figure): boolean {
  return figure.target !== undefined && !(judged(figure) <= figure.target);
}

function amount(value: number, unit: string): string {
  return `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`;
}

function row(figure: Figure): string {
  const { name, value, unit, floor, target } = figure;
  const cells = [
    name,
    amount(value, unit),
    floor && `${amount(floor.value, unit)} (${floor.name})`,
    floor && `${judged(figure).toFixed(2)} ×`,
    target !== undefined && `≤ ${target} ${floor ? '×' : unit}${isMissed(figure) ? ': MISSED' : ''}`,
  ];
  return `|${cells.map((cell) => (cell ? ` ${cell} ` : ' ')).join('|')}|`;
}

/** As docs/status.md has it. */
export function table(figures: Figure[]): string {
  return [HEAD, ...figures.map(row)].join('\n');
}
