import { ListFilter, X } from 'lucide-react';
import { memo, useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { formatCount, formatDuration, plural } from '../../../engine/trace/format-values.ts';
import { countValues, parseQuery, type FilterKey } from '../../../engine/trace/timeline/filter.ts';
import { hasTimes } from '../../../engine/trace/timeline/time-axis.ts';
import {
  Button,
  CommandButton,
  EmptyState,
  IconButton,
  LoadingState,
  Menu,
  NoMatchState,
  SearchField,
  showError,
  Toolbar,
  type MenuItem,
} from '../../components/index.ts';
import { engine } from '../../connection/engine.ts';
import { clearFilters, setFound, setQuery, setRange, useTraceList, useVisibleRows } from '../../stores/trace-list.ts';
import { useTrace } from '../../stores/trace.ts';
import { stepEvent } from '../stepping/steps.ts';
import { useSettledRevision } from '../trace/use-settled-revision.ts';
import { focusTimeline, searchRef } from './focus.ts';
import { filterMenu } from './menus.ts';
import { Timeline } from './timeline.tsx';

/** Short, since a newer search ends the one before it. */
const TYPING_PAUSE_MS = 5;
/** How often a search is asked again while the trace grows. */
const SEARCH_REFRESH_MS = 1500;

export function TimelinePane(): ReactNode {
  const rows = useVisibleRows();
  const live = useTrace((state) => state.live);
  const loaded = useTrace((state) => state.loaded);
  let empty = <EmptyState title="This trace has no events" />;
  if (rows.matchCount === 0) empty = <NoMatchState what="steps" onClear={clearFilters} />;
  else if (live || !loaded) empty = <LoadingState label={live ? 'Waiting for the first event…' : 'Opening…'} />;
  return (
    <div className="pane timeline-pane">
      <FilterBar matchCount={rows.matchCount} />
      <Timeline rows={rows} />
      {rows.nodes.length === 0 && <div className="pane timeline-empty">{empty}</div>}
    </div>
  );
}

const FilterBar = memo(function FilterBar({ matchCount }: { matchCount: number | undefined }): ReactNode {
  const query = useTraceList((state) => state.query);
  const { text, terms } = parseQuery(query);
  const isSearching = useSearch(text);
  const count = matchCount === undefined ? undefined : plural(matchCount, 'match', 'matches');
  const stepsOnAnswer = useRef(false);
  useEffect(() => {
    if (isSearching) return;
    if (stepsOnAnswer.current && text) stepEvent(1, { wrap: true });
    stepsOnAnswer.current = false;
  }, [isSearching, text]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && isSearching) stepsOnAnswer.current = true;
    else if (event.key === 'Enter') stepEvent(event.shiftKey ? -1 : 1, { wrap: true });
    else if (event.key === 'ArrowDown' || event.key === 'Escape') focusTimeline();
    else return;
    event.preventDefault();
  }
  return (
    <Toolbar label="Filters">
      <SearchField
        ref={searchRef}
        className="timeline-search"
        label="Search the trace"
        placeholder="Search all text, or kind:shell status:error"
        hint={isSearching ? 'Searching…' : count}
        value={query}
        onChange={setQuery}
        onKeyDown={onKeyDown}
      />
      <RangeChip />
      <Menu items={() => allFilters()} align="end">
        <IconButton icon={ListFilter} label="Filter by kind, status or subagent" data-active={terms.length > 0} />
      </Menu>
      <CommandButton command="timeline.fold" />
      <CommandButton command="timeline.unfold" />
    </Toolbar>
  );
});

function allFilters(): MenuItem[] {
  const hasSubagents = countValues(useTrace.getState().tree, 'subagent').length > 1;
  const groups: [FilterKey, string][] = [
    ['status', 'Status'],
    ...(hasSubagents ? [['subagent', 'Subagent'] as [FilterKey, string]] : []),
    ['kind', 'Kind'],
  ];
  return groups.flatMap(([key, heading]) => [{ heading }, ...filterMenu(key)]);
}

function RangeChip(): ReactNode {
  const range = useTraceList((state) => state.range);
  if (!range) return null;
  const length = range.to - range.from;
  const label = hasTimes(useTrace.getState().tree) ? formatDuration(length) : `${formatCount(Math.ceil(length))} steps`;
  return (
    <Button icon={X} aria-label={`Clear the range of ${label}`} onClick={() => setRange(undefined)}>
      {label}
    </Button>
  );
}

/** Asks the engine for the events that hold the text. Returns whether its answer is still to come. */
function useSearch(text: string): boolean {
  const traceId = useTrace((state) => state.traceId);
  const isSearching = useTraceList(({ found }) => text !== '' && found?.text !== text);
  const latest = useSettledRevision(SEARCH_REFRESH_MS);
  // New rows do not start the search again before it has answered once, or it might never answer.
  const [revision, setRevision] = useState(latest);
  if (!isSearching && revision !== latest) setRevision(latest);
  useEffect(() => {
    if (!text || !traceId) return;
    let isWanted = true;
    const timer = setTimeout(() => {
      engine.searchTrace({ traceId, text }).then((ids) => isWanted && setFound({ text, ids }), showError);
    }, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [traceId, text, revision]);
  return isSearching;
}
