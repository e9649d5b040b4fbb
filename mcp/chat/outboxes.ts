import pLimit from 'p-limit';
import { handInReport, sendReceipts, type UnheardReport } from '../../core/api/agent.ts';
import type { Receipt } from '../../core/session/receipts.ts';
import { homeFolder, homePaths } from '../../host/home.ts';
import { handOverUnheardReports, saveUnheardReport } from '../../host/unheard-reports.ts';
import type { HubLink } from '../hub-link.ts';

const MAX_RECEIPTS = 2000;

/** Receipts on their way to the hub. One that never arrives costs at worst a message marked `repeat`. */
export class ReceiptOutbox {
  readonly #link: HubLink;
  readonly #unsent = new Set<Receipt>();

  constructor(link: HubLink) {
    this.#link = link;
  }

  /** Every call carries these too, which is also how a receipt gets past a restart of the hub. */
  get unsent(): Receipt[] {
    return [...this.#unsent];
  }

  add(receipt: Receipt): void {
    this.#unsent.add(receipt);
    this.acknowledge(this.unsent.slice(0, -MAX_RECEIPTS));
    void this.send([receipt]);
  }

  acknowledge(receipts: Receipt[]): void {
    for (const receipt of receipts) this.#unsent.delete(receipt);
  }

  async send(receipts = this.unsent): Promise<void> {
    if (receipts.length === 0) return;
    await this.#link.hub.call(sendReceipts, { receipts }).then(
      () => this.acknowledge(receipts),
      () => {},
    );
  }
}

/** A hub that hangs must not hold up the calls that come after. */
const TAKE_WITHIN_MS = 10_000;

/** Keeps on disk the reports that found no hub, since the agent, and this server, may be gone before one is back. */
export class ReportOutbox {
  readonly #link: HubLink;
  readonly #folder: string;
  /** A hub reads the folder as it starts. One on another machine cannot, so earlier servers' reports go from here. */
  readonly #isRemote: boolean;
  #mayHoldAny: boolean;
  /** One step at a time, so that reports arrive in the order in which they were made. */
  readonly #inTurn = pLimit(1);

  constructor(link: HubLink) {
    this.#link = link;
    this.#folder = homePaths(homeFolder(link.env)).unheardReports;
    this.#isRemote = Boolean(link.env.PCHAT_URL);
    this.#mayHoldAny = this.#isRemote;
    link.onAttach = () => void this.handOver().catch(() => {});
  }

  /** False when the disk refuses it. */
  keep(report: UnheardReport): Promise<boolean> {
    return this.#inTurn(async () => {
      await saveUnheardReport(this.#folder, report);
      this.#mayHoldAny = true;
      return true;
    }).catch(() => false);
  }

  handOver(): Promise<void> {
    const { hub, serverId } = this.#link;
    return this.#inTurn(async () => {
      if (!this.#mayHoldAny) return;
      const take = (report: UnheardReport) =>
        hub.call(handInReport, report, AbortSignal.timeout(TAKE_WITHIN_MS));
      await handOverUnheardReports(this.#folder, take, this.#isRemote ? undefined : serverId);
      this.#mayHoldAny = false;
    });
  }

  /** Resolves once what was asked to be kept is on disk. */
  async settled(): Promise<void> {
    await this.#inTurn(() => {});
  }
}
