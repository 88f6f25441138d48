// The Memory pane: a search over the pages that agents have read, beside the bookmarks.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { tryCall, useCall } from "./calls";
import { formatDateTime } from "./format";
import { Empty, IconButton, onSubmit } from "./widgets";

const MAX_RESULTS = 20;
const MAX_BOOKMARKS = 100;
const BOOKMARKS_REFRESH_MS = 2000;

/** A search result or a history entry. */
interface Page {
  url: string;
  title: string;
  kind: string;
  visitedAt: number;
  snippet?: string;
}

interface Bookmark {
  id: string;
  url: string;
  title: string;
  notes: string;
  tags: string[];
}

interface ItemProps {
  title: string;
  subtitle: string;
  text: string | undefined;
  /** The verb in the label of the remove button. */
  removeLabel: string;
  /** Undefined for an item that cannot be removed. */
  onRemove: (() => void) | undefined;
}

function Item({ title, subtitle, text, removeLabel, onRemove }: ItemProps): VNode {
  return (
    <li>
      <div>
        <strong>{title}</strong>
        <span class="quiet">{subtitle}</span>
        {text && <p>{text}</p>}
      </div>
      {onRemove && <IconButton icon="trash" label={`${removeLabel} ${title}`} onClick={onRemove} />}
    </li>
  );
}

/** The Memory pane. Without a query it lists the recent history. */
export function Memory(): VNode {
  const [query, setQuery] = useState("");
  const tool = query ? "recall_memory" : "browsing_history";
  const args = query ? { query, limit: MAX_RESULTS } : {};
  const found = useCall<{ results?: Page[]; history?: Page[] }>(tool, "", args);
  const bookmarkArgs = { query, limit: MAX_BOOKMARKS };
  const saved = useCall<{ bookmarks: Bookmark[] }>("list_bookmarks", "", bookmarkArgs, BOOKMARKS_REFRESH_MS);
  const results = found.reply?.results ?? found.reply?.history;
  const pages = results?.filter((page) => page.kind !== "bookmark");
  const bookmarks = saved.reply?.bookmarks;

  const forgetPage = ({ url }: Page): void => void tryCall("browsing_history_clear", "", { url }).then(found.reload);
  const deleteBookmark = ({ id }: Bookmark): void => void tryCall("delete_bookmark", "", { id }).then(saved.reload);
  const search = onSubmit(({ query: typed = "" }) => {
    setQuery(typed.trim());
    found.reload();
  });
  return (
    <div class="padded">
      <form class="row" role="search" onSubmit={search}>
        <input name="query" type="search" aria-label="Search the memory" placeholder="Search what has been read" />
        <button>Search</button>
      </form>
      {found.error && <p class="failed">{found.error}</p>}
      <div class="columns">
        <div>
          <h3>{query ? "Found" : "Read lately"}</h3>
          {pages?.length === 0 && <Empty title={query ? "Nothing matches" : "Nothing has been read yet"} />}
          <ul class="items">
            {pages?.map((page) => (
              <Item
                key={page.url}
                title={page.title || page.url}
                subtitle={`${page.url} · ${formatDateTime(page.visitedAt)}`}
                text={page.snippet}
                removeLabel="Forget"
                onRemove={page.kind === "script" ? undefined : () => forgetPage(page)}
              />
            ))}
          </ul>
        </div>
        <div>
          <h3>Bookmarks</h3>
          {bookmarks?.length === 0 && <Empty title="No bookmarks" />}
          <ul class="items">
            {bookmarks?.map((bookmark) => (
              <Item
                key={bookmark.id}
                title={bookmark.title}
                subtitle={[bookmark.url, ...bookmark.tags].join(" · ")}
                text={bookmark.notes}
                removeLabel="Delete the bookmark"
                onRemove={() => deleteBookmark(bookmark)}
              />
            ))}
          </ul>
        </div>
      </div>
    </div>
  );
}
