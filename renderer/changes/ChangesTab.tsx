import './changes.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { CircleAlert, FileCheck, History, Send, Undo2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { type ChangesView, countsOf, type FileDiff, markSeen, readDiff } from '../../core/api/changes.ts';
import type { SessionView } from '../../core/api/views.ts';
import { LEFT_OUT } from '../../core/wording/changes.ts';
import { openChanges, openSession, useNavigation } from '../app/navigation.ts';
import { send } from '../composer/outbox.ts';
import { Button } from '../kit/Button.tsx';
import { Callout, Empty } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { optionsOf, Segmented, Select } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { call } from '../live/api.ts';
import { useRoute } from '../live/queries.ts';
import { stored } from '../live/stored.ts';
import { useComments, wordComments } from './comments.ts';
import { FileTree } from './FileTree.tsx';
import { FileView, type FileViewProps, type Layout } from './FileView.tsx';
import { LineCounts } from './points.tsx';
import { useChangesText } from './strings.ts';
import { UndoDialog, type UndoRequest } from './UndoDialog.tsx';

/** What can be looked at: from a point to another, or with no `to`, to the files as they are. */
interface Range {
  value: string;
  label: string;
  from: ChangesView['points'][number];
  to?: string;
}

const SUMMARY_CHARS = 48;
const storedLayout = stored<Layout>('diff-layout');

export default function ChangesTab({ session, view }: { session: SessionView; view: ChangesView }) {
  const text = useChangesText();
  const language = useLanguage();
  const { token } = session;
  const { points, problem } = view;
  const [layout, setLayout] = useState(storedLayout.read() ?? 'unified');
  const [undoing, setUndoing] = useState<UndoRequest>();
  const comments = useComments(token);
  const ranges = useRanges(view);
  const chosen = useNavigation(({ changes }) => changes);
  const range = ranges.find(({ value }) => value === chosen) ?? ranges[0];
  const version = range?.to ?? `${points.at(-1)?.id} ${session.stateSince}`;
  const ends = { token, from: range?.from.id, to: range?.to };
  const diff = useRoute(readDiff, range ? ends : null, { version });
  useMarkSeen(token, range?.to ? undefined : points.at(-1)?.id);

  if (!range)
    return (
      <Empty icon={History} title={text.noPoints}>
        <p>{problem?.[language] ?? text.noneBody}</p>
      </Empty>
    );
  const files = diff.data?.files ?? [];
  const sendComments = (): void => {
    send({ token, text: wordComments(comments.written), images: [], question: null });
    comments.clear();
    openSession(token);
  };
  return (
    <div className="changes">
      <div className="changes-bar">
        <Select
          label={text.show}
          value={range.value}
          options={ranges}
          onChange={(id) => openChanges(token, id)}
        />
        <small className="cluster">
          {diff.data && text.files(files.length)}
          <LineCounts {...countsOf(files)} />
        </small>
        <Segmented
          label={text.layout}
          value={layout}
          options={optionsOf(text.layouts)}
          onChange={(next) => {
            storedLayout.write(next);
            setLayout(next);
          }}
        />
        <Button
          small
          icon={Undo2}
          disabled={files.length === 0}
          onClick={() => setUndoing({ point: range.from })}
        >
          {text.undoAll}
        </Button>
      </div>
      {problem && <Callout tone="amber" icon={CircleAlert} title={problem[language]} />}
      <QueryView from={diff}>
        {() =>
          files.length === 0 ? (
            <Empty icon={FileCheck} title={text.none}>
              <p>{text.noneBody}</p>
            </Empty>
          ) : (
            <Files
              key={range.value}
              {...{ files, ends, layout, comments }}
              onUndo={(paths) => setUndoing({ point: range.from, paths })}
            />
          )
        }
      </QueryView>
      <div className="changes-foot">
        <Footnotes view={view} />
        {comments.written.length > 0 && session.status !== 'ended' && (
          <Button variant="primary" icon={Send} onClick={sendComments}>
            {dotted(text.send, text.comments(comments.written.length))}
          </Button>
        )}
      </div>
      {undoing && <UndoDialog token={token} {...undoing} onClose={() => setUndoing(undefined)} />}
    </div>
  );
}

/** The first is shown by default. A point that arrives while the tab is open does not change which that is. */
function useRanges({ points, seen }: ChangesView): Range[] {
  const text = useChangesText();
  const hasSeenAll = seen === points.at(-1)?.id;
  const [hadSeenAll] = useState(hasSeenAll);
  const lookedAt = hasSeenAll || hadSeenAll ? null : seen;
  const since = (value: string, label: string, from: Range['from'] | undefined): Range[] =>
    from ? [{ value, label, from }] : [];
  const rounds = points.flatMap(({ id, at, kind, summary, files }, place): Range[] => {
    const from = points[place - 1];
    const name = summary?.slice(0, SUMMARY_CHARS) ?? text.kinds[kind];
    return from && files > 0 ? [{ value: id, label: dotted(formatTime(at), name), from, to: id }] : [];
  });
  return [
    ...since(
      'seen',
      text.sinceSeen,
      points.find(({ id }) => id === lookedAt),
    ),
    ...since('start', text.sinceStart, points[0]),
    ...since('last', text.sinceLast, points.slice(1).at(-1)),
    ...rounds.reverse(),
  ];
}

/** On leaving the tab, so that a reload still shows what was new. One round alone is not all that is new. */
function useMarkSeen(token: string, point: string | undefined): void {
  const shown = useRef(point);
  shown.current = point ?? shown.current;
  useEffect(
    () => () => {
      if (shown.current) void call(markSeen, { token, point: shown.current }).catch(() => {});
    },
    [token],
  );
}

/** Only the files near the view are rendered. */
function Files({
  files,
  ...shared
}: { files: FileDiff[] } & Omit<FileViewProps, 'file' | 'shown' | 'onShow'>) {
  const text = useChangesText();
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [shown, setShown] = useState(new Map<string, number>());
  const rows = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller,
    getItemKey: (at) => files[at]?.path ?? at,
    estimateSize: (at) => 60 + 20 * Math.min((files[at]?.added ?? 0) + (files[at]?.removed ?? 0), 50),
    gap: 10,
  });
  const items = rows.getVirtualItems();
  const current = files[rows.range?.startIndex ?? 0]?.path;
  return (
    <div className="changes-body">
      <FileTree
        files={files}
        current={current}
        onChoose={(at) => rows.scrollToIndex(at, { align: 'start' })}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the diff must scroll by keyboard */}
      <section ref={setScroller} className="changed-files" aria-label={text.changes} tabIndex={0}>
        <div style={{ height: rows.getTotalSize() }}>
          {items.map(({ key, index, start }) => {
            const file = files[index];
            return (
              file && (
                <div key={key} ref={rows.measureElement} data-index={index} style={{ top: start }}>
                  <FileView
                    file={file}
                    shown={shown.get(file.path)}
                    onShow={(lines) => setShown(new Map(shown).set(file.path, lines))}
                    {...shared}
                  />
                </div>
              )
            );
          })}
        </div>
      </section>
    </div>
  );
}

function Footnotes({ view: { sharedWith, unsaved } }: { view: ChangesView }) {
  const text = useChangesText();
  const language = useLanguage();
  const titles = new Intl.ListFormat(language).format(sharedWith.map(({ title }) => `“${title}”`));
  return (
    <div className="changes-notes">
      <small>{sharedWith.length > 0 ? text.shared(titles) : text.yours}</small>
      {unsaved.length > 0 && (
        <details>
          <summary>{text.unsaved(unsaved.length)}</summary>
          <pre>{unsaved.map(({ path, why }) => dotted(path, LEFT_OUT[why][language])).join('\n')}</pre>
        </details>
      )}
    </div>
  );
}
