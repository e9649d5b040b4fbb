import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { FileDiff } from '../../core/api/changes.ts';
import { STATUS_TONES } from './FileView.tsx';
import { LineCounts } from './points.tsx';
import { useChangesText } from './strings.ts';

/** A folder's path ends with a slash, and it has no `index` among the files. */
interface Row {
  path: string;
  name: string;
  depth: number;
  index?: number;
}

const ROW_PX = matchMedia('(pointer: coarse)').matches ? 44 : 26;

/** Git lists the files of a folder together, so each folder's row comes before its first file. */
function rowsOf(files: FileDiff[], closed: Set<string>): Row[] {
  const rows: Row[] = [];
  const listed = new Set<string>();
  for (const [index, file] of files.entries()) {
    let path = '';
    for (const [depth, name] of file.path.split(/(?<=\/)/).entries()) {
      if (closed.has(path)) break;
      path += name;
      if (!listed.has(path)) rows.push({ path, name, depth, index: path === file.path ? index : undefined });
      listed.add(path);
    }
  }
  return rows;
}

interface FileTreeProps {
  files: FileDiff[];
  current: string | undefined;
  onChoose(index: number): void;
}

export function FileTree({ files, current, onChoose }: FileTreeProps) {
  const text = useChangesText();
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [closed, setClosed] = useState(new Set<string>());
  const rows = useMemo(() => rowsOf(files, closed), [files, closed]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_PX,
    overscan: 10,
  });
  const toggle = (path: string): void => {
    const next = new Set(closed);
    if (!next.delete(path)) next.add(path);
    setClosed(next);
  };
  return (
    <nav ref={setScroller} className="file-tree" aria-label={text.tree}>
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index: place, start }) => {
          const { path = '', name = '', depth = 0, index = -1 } = rows[place] ?? {};
          const file = files[index];
          return (
            <button
              key={path}
              type="button"
              title={path}
              style={{ top: start, height: ROW_PX, paddingLeft: 6 + depth * 12 }}
              aria-current={path === current}
              aria-expanded={file ? undefined : !closed.has(path)}
              onClick={() => (file ? onChoose(index) : toggle(path))}
            >
              {file && <i data-tone={STATUS_TONES[file.status]} />}
              {!file && (closed.has(path) ? <ChevronRight /> : <ChevronDown />)}
              <span className="truncate">{file ? name : name.slice(0, -1)}</span>
              {file && <LineCounts {...file} />}
            </button>
          );
        })}
      </div>
    </nav>
  );
}
