import 'react-diff-view/style/index.css';
import { Undo2, X } from 'lucide-react';
import { type ReactNode, useMemo, useRef } from 'react';
import { type ChangeData, Decoration, Diff, getChangeKey, Hunk, type RenderGutter } from 'react-diff-view';
import { type FileDiff, readDiff } from '../../core/api/changes.ts';
import type { InputOf } from '../../core/api/route.ts';
import { visibleText } from '../../core/text/visible.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Pill, type Tone } from '../kit/display.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import type { Comments, Line } from './comments.ts';
import { readPatch } from './patch.ts';
import { LineCounts } from './points.tsx';
import { useChangesText } from './strings.ts';

export type Layout = 'unified' | 'split';

export interface FileViewProps {
  file: FileDiff;
  ends: InputOf<typeof readDiff>;
  layout: Layout;
  comments: Comments;
  /** How many lines the person has asked for. */
  shown: number | undefined;
  onShow(lines: number): void;
  onUndo(paths: string[]): void;
}

export const STATUS_TONES: Record<FileDiff['status'], Tone> = {
  added: 'green',
  changed: 'blue',
  removed: 'red',
  renamed: 'purple',
};

const PAGE_LINES = 400;
/** Nobody reads these, so they start closed. */
const GENERATED = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]*\.(lock|min\.js|min\.css|map))$/;

export function FileView(props: FileViewProps) {
  const text = useChangesText();
  const { file, ends, onShow, onUndo } = props;
  const { path, oldPath, status, binary, cut, added, removed } = file;
  const shown = props.shown ?? (cut || GENERATED.test(path) ? 0 : PAGE_LINES);
  const alone = useRoute(readDiff, cut && shown > 0 ? { ...ends, path } : null);
  const name = visibleText(oldPath ? `${oldPath} → ${path}` : path);

  const body = (): ReactNode => {
    if (binary || added + removed === 0) return <p>{binary ? text.binary : text.noLines}</p>;
    if (shown === 0)
      return (
        <Button variant="ghost" onClick={() => onShow(PAGE_LINES)}>
          {text.showDiff}
        </Button>
      );
    if (!cut) return <Patch {...props} shown={shown} />;
    return (
      <QueryView from={alone}>
        {({ files: [whole] }) =>
          whole && !whole.cut ? <Patch {...props} file={whole} shown={shown} /> : <p>{text.tooLarge}</p>
        }
      </QueryView>
    );
  };
  return (
    <article className="changed-file" aria-label={name}>
      <div className="changed-file-head">
        <code className="truncate" title={name}>
          {name}
        </code>
        {status !== 'changed' && <Pill tone={STATUS_TONES[status]}>{text.statuses[status]}</Pill>}
        <LineCounts {...file} />
        <IconButton
          small
          icon={Undo2}
          label={text.undoFile(path)}
          onClick={() => onUndo(oldPath ? [oldPath, path] : [path])}
        />
      </div>
      {body()}
    </article>
  );
}

function Patch({ file, layout, comments, shown, onShow }: FileViewProps & { shown: number }) {
  const text = useChangesText();
  const { path, patch, status } = file;
  const { hunks, tokens, linesLeft } = useMemo(() => readPatch(patch, path, shown), [patch, path, shown]);
  /** Only a box that the person has just opened takes the focus, and not one that scrolls into view. */
  const opened = useRef<string>(undefined);
  const lineOf = (change: ChangeData): Line => ({
    path,
    number: change.type === 'normal' ? change.newLineNumber : change.lineNumber,
    isRemoved: change.type === 'delete',
    code: change.content,
  });

  const widgets: Record<string, ReactNode> = {};
  for (const change of hunks.flatMap(({ changes }) => changes)) {
    const [key, line] = [getChangeKey(change), lineOf(change)];
    const comment = comments.on(line);
    if (comment === undefined) continue;
    const takeFocus = (box: HTMLElement | null): void => {
      if (!box || opened.current !== key) return;
      opened.current = undefined;
      box.focus();
    };
    widgets[key] = (
      <div className="line-comment">
        <textarea
          ref={takeFocus}
          className="input"
          rows={2}
          aria-label={text.comment(line.number)}
          placeholder={text.commentHint}
          value={comment}
          onChange={({ target }) => comments.set(line, target.value)}
        />
        <IconButton small icon={X} label={text.removeComment} onClick={() => comments.set(line, undefined)} />
      </div>
    );
  }
  const renderGutter: RenderGutter = ({ change, side, renderDefault }) => {
    const line = lineOf(change);
    if (side !== (line.isRemoved ? 'old' : 'new')) return renderDefault();
    const open = (): void => {
      opened.current = getChangeKey(change);
      comments.set(line, comments.on(line) ?? '');
    };
    return (
      <button type="button" aria-label={text.comment(line.number)} onClick={open}>
        {renderDefault()}
      </button>
    );
  };

  const diffType = status === 'added' ? 'add' : status === 'removed' ? 'delete' : 'modify';
  return (
    <>
      <Diff viewType={layout} {...{ diffType, hunks, tokens, widgets, renderGutter }} optimizeSelection>
        {() =>
          hunks.flatMap((hunk) => [
            <Decoration key={`before ${hunk.content}`}>{hunk.content}</Decoration>,
            <Hunk key={hunk.content} hunk={hunk} />,
          ])
        }
      </Diff>
      {linesLeft > 0 && (
        <Button variant="ghost" onClick={() => onShow(shown + PAGE_LINES)}>
          {text.showMore(linesLeft)}
        </Button>
      )}
    </>
  );
}
