import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Layout } from "../data/layout.ts";
import { TONES } from "../marks.tsx";
import { CellContent, ColumnHeader, RowHeader } from "./contents.tsx";
import { HEADER_HEIGHT, ROW_HEIGHT, coarse, inSight, moved, revealing, widthsIn } from "./geometry.ts";
import type { Position, Viewport } from "./geometry.ts";

interface Props {
  layout: Layout;
  openId: string;
  isOld: (kind: string) => boolean;
  onOpen: (id: string) => void;
}

/** One tab stop. The focus stays on the grid, which names its active cell, so scrolling and updates cannot lose it. */
export function Grid({ layout: { rows, columns }, openId, isOld, onOpen }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [viewport, setViewport] = useState<Viewport>({ left: 0, top: 0, width: 0, height: 0 });
  const measure = (): void => {
    if (!element.current) return;
    const { scrollLeft: left, scrollTop: top, clientWidth: width, clientHeight: height } = element.current;
    const next = { left: coarse(left), top: coarse(top), width, height };
    setViewport((before) => (JSON.stringify(before) === JSON.stringify(next) ? before : next));
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  const widths = widthsIn(viewport, columns.length);

  // By key, so that it stays on its addon when rows come and go.
  const [chosen, choose] = useState<{ row?: string; column?: string }>({ row: "", column: "" });
  const active = { row: indexOf(rows, chosen.row), column: indexOf(columns, chosen.column) };
  const goTo = ({ row, column }: Position): void => {
    choose({ row: rows[row - 1]?.key, column: columns[column - 1]?.key });
    element.current?.scrollTo(
      revealing(element.current.scrollLeft, viewport.width - widths.header, widths.cell, column),
      revealing(element.current.scrollTop, viewport.height - HEADER_HEIGHT, ROW_HEIGHT, row),
    );
  };
  const open = ({ row, column }: Position): void => {
    const own = columns[column - 1];
    const id = row === 0 ? own?.set?.id : own && rows[row - 1]?.cells.get(own.key)?.opens;
    if (id) onOpen(id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.altKey || event.metaKey) return;
    const page = Math.max(1, Math.floor((viewport.height - HEADER_HEIGHT) / ROW_HEIGHT));
    const next = moved(event, active, { row: rows.length, column: columns.length }, page);
    if (next) goTo(next);
    else if (event.key === "Enter" || event.key === " ") open(active);
    else return;
    event.preventDefault();
  };

  const slot = (
    at: Position,
    role: "gridcell" | "rowheader" | "columnheader",
    style: string,
    content: JSX.Element | null,
  ): JSX.Element => {
    const isActive = at.row === active.row && at.column === active.column;
    const place =
      at.column === 0
        ? { width: `${widths.header}px` }
        : { width: `${widths.cell}px`, left: `${widths.header + (at.column - 1) * widths.cell}px` };
    return (
      <div
        key={columns[at.column - 1]?.key ?? ""}
        id={`cell-${at.row}-${at.column}`}
        role={role}
        aria-colindex={at.column + 1}
        class={`slot ${at.column === 0 ? "first" : ""} ${isActive ? "active" : ""} ${style}`}
        style={place}
        onClick={() => (goTo(at), open(at))}
      >
        {content}
      </div>
    );
  };
  const header = (column: number): JSX.Element => {
    const own = columns[column - 1];
    if (!own) return slot({ row: 0, column }, "columnheader", "", <span class="muted">Cluster</span>);
    const old = !!own.set && isOld(own.set.kind);
    const style = own.set ? `opens ${old ? "old" : ""} ${own.set.id === openId ? "open" : ""}` : "";
    return slot({ row: 0, column }, "columnheader", style, <ColumnHeader column={own} isOld={old} />);
  };
  const body = (row: number, column: number): JSX.Element => {
    const [own, key] = [rows[row - 1], columns[column - 1]?.key];
    if (own && key === undefined) return slot({ row, column }, "rowheader", "", <RowHeader row={own} />);
    const cell = own?.cells.get(key ?? "");
    if (!cell) return slot({ row, column }, "gridcell", "", null);
    const style = `opens ${TONES[cell.state]} ${isOld(cell.kind) ? "old" : ""} ${cell.key === openId ? "open" : ""}`;
    return slot(
      { row, column },
      "gridcell",
      style,
      <CellContent cell={cell} set={columns[column - 1]?.set} isOld={isOld(cell.kind)} />,
    );
  };

  const shownColumns = [0, ...inSight(viewport.left, viewport.width, widths.cell, columns.length, active.column)];
  const size = {
    width: `${widths.header + columns.length * widths.cell}px`,
    height: `${HEADER_HEIGHT + rows.length * ROW_HEIGHT}px`,
  };
  return (
    <div
      ref={element}
      class="grid"
      role="grid"
      tabIndex={0}
      aria-label="Addons by cluster"
      aria-readonly
      aria-rowcount={rows.length + 1}
      aria-colcount={columns.length + 1}
      aria-activedescendant={`cell-${active.row}-${active.column}`}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={size}>
        <div role="row" aria-rowindex={1} class="head" style={{ height: `${HEADER_HEIGHT}px` }}>
          {shownColumns.map(header)}
        </div>
        {inSight(viewport.top, viewport.height, ROW_HEIGHT, rows.length, active.row).map((row) => (
          <div
            key={rows[row - 1]?.key}
            role="row"
            aria-rowindex={row + 1}
            style={{ height: `${ROW_HEIGHT}px`, top: `${HEADER_HEIGHT + (row - 1) * ROW_HEIGHT}px` }}
          >
            {shownColumns.map((column) => body(row, column))}
          </div>
        ))}
      </div>
    </div>
  );
}

/** With no key, it is 0, the header. A key that is no longer in the list gives the first item. */
function indexOf(list: readonly { key: string }[], key: string | undefined): number {
  if (key === undefined) return 0;
  return list.findIndex((each) => each.key === key) + 1 || Math.min(1, list.length);
}
