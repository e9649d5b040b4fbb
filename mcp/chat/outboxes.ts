import pLimit from 'p-limit';
import { handInReport, sendReceipts, type UnheardReport } from '../../core/api/agent.ts';
import type { Receipt } from '../../core/session/receipts.ts';
import { homeFolder, homePaths } from '../../host/home.ts';
import { handOverUnheardReports, saveUnheardReport } from '../../host/unheard-reports.ts';
import type { HubLink } from '../hub-link.ts';

const MAX_RECEIPTS = 2000;
/** A hub that hangs must not hold up the calls that come after. */
const TAKE_WITHIN_MS = 10_000;

export type ReceiptOutbox = ReturnType<typeof receiptOutbox>;
export type ReportOutbox = ReturnType<typeof reportOutbox>;

/** Receipts on their way to the hub. One that never arrives costs at worst a message marked `repeat`. */
export function receiptOutbox({ hub }: HubLink) {
  const pending = new Set<Receipt>();
  /** Every call carries these too, which is also how a receipt gets past a restart of the hub. */
  const unsent = (): Receipt[] => [...pending];

  function add(receipt: Receipt): void {
    pending.add(receipt);
    acknowledge(unsent().slice(0, -MAX_RECEIPTS));
    void send([receipt]);
  }

  function acknowledge(receipts: Receipt[]): void {
    for (const receipt of receipts) pending.delete(receipt);
  }

  async function send(receipts = unsent()): Promise<void> {
    if (receipts.length === 0) return;
    await hub.call(sendReceipts, { receipts }).then(
      () => acknowledge(receipts),
      () => {},
    );
  }

  return { unsent, add, acknowledge, send };
}

/** Keeps on disk the reports that found no hub, since the agent, and this server, may be gone before one is back. */
export function reportOutbox(link: HubLink) {
  const folder = homePaths(homeFolder(link.env)).unheardReports;
  /** A hub reads the folder as it starts. One on another machine cannot, so earlier servers' reports go from here. */
  const isRemote = Boolean(link.env.PCHAT_URL);
  let mayHoldAny = isRemote;
  /** One step at a time, so that reports arrive in the order in which they were made. */
  const inTurn = pLimit(1);
  /** Resolves once what was asked to be kept is on disk. */
  const settled = (): Promise<void> => inTurn(() => {});

  /** False when the disk refuses it. */
  const keep = (report: UnheardReport): Promise<boolean> =>
    inTurn(async () => {
      await saveUnheardReport(folder, report);
      mayHoldAny = true;
      return true;
    }).catch(() => false);

  const handOver = (): Promise<void> =>
    inTurn(async () => {
      if (!mayHoldAny) return;
      const take = (report: UnheardReport) =>
        link.hub.call(handInReport, report, AbortSignal.timeout(TAKE_WITHIN_MS));
      await handOverUnheardReports(folder, take, isRemote ? undefined : link.serverId);
      mayHoldAny = false;
    });

  link.onAttach = () => void handOver().catch(() => {});
  return { keep, handOver, settled };
}
