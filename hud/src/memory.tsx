// The Memory pane: a search over the pages that agents have read, beside the bookmarks.

import type { ComponentChildren, VNode } from "preact";
import { steer, tryCall, useCall } from "./calls";
import { useDraft } from "./drafts";
import { formatDateTime } from "./format";
import { showToast } from "./toast";
import { Empty, IconButton, onSubmit } from "./widgets";

const MAX_RESULTS = 20;
const MAX_BOOKMARKS = 100;
const REFRESH_MS = 2000;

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
  /** Undefined for an item that is no page. */
  onOpen: (() => void) | undefined;
  /** The item's buttons. */
  children: ComponentChildren;
}

function Item({ title, subtitle, text, onOpen, children }: ItemProps): VNode {
  return (
    <li>
      <div>
        {onOpen ? (
          <button type="button" class="link" aria-label={`Open ${title}`} onClick={onOpen}>
            {title}
          </button>
        ) : (
          <strong>{title}</strong>
        )}
        <span class="quiet">{subtitle}</span>
        {text && <p>{text}</p>}
      </div>
      {children}
    </li>
  );
}

/** The Memory pane. Without a query it lists the recent history. A page opens in a new tab of the session in `scope`. */
export function Memory({ scope }: { scope: string }): VNode {
  const [query, changeQuery] = useDraft("memory query", "");
  // A search costs more than a list, and its results should not move while they are read.
  const found = useCall<{ results?: Page[]; history?: Page[] }>(
    query ? "recall_memory" : "browsing_history",
    "",
    query ? { query, limit: MAX_RESULTS } : {},
    query ? 0 : REFRESH_MS,
  );
  const saved = useCall<{ bookmarks: Bookmark[] }>("list_bookmarks", "", { query, limit: MAX_BOOKMARKS }, REFRESH_MS);
  const results = found.reply?.results ?? found.reply?.history;
  const pages = results?.filter((page) => page.kind !== "bookmark");
  const bookmarks = saved.reply?.bookmarks;

  const open = (url: string): void => void steer(scope, "new", url);
  const addBookmark = async ({ url, title }: Page): Promise<void> => {
    if (await tryCall("add_bookmark", "", { url, title })) showToast("Bookmarked.");
    saved.reload();
  };
  const forgetPage = ({ url }: Page): void => {
    if (!confirm(`Forget what was read at ${url}? This cannot be undone.`)) return;
    void tryCall("browsing_history_clear", "", { url }).then(found.reload);
  };
  const deleteBookmark = ({ id, title }: Bookmark): void => {
    if (!confirm(`Delete the bookmark “${title}”, with its notes? This cannot be undone.`)) return;
    void tryCall("delete_bookmark", "", { id }).then(saved.reload);
  };
  const search = onSubmit(({ query: typed = "" }) => {
    changeQuery(() => typed.trim());
    found.reload();
  });

  const renderPage = (page: Page): VNode => {
    const title = page.title || page.url;
    const isPage = page.kind !== "script";
    return (
      <Item
        key={page.url}
        title={title}
        subtitle={`${page.url} · ${formatDateTime(page.visitedAt)}`}
        text={page.snippet}
        onOpen={isPage ? () => open(page.url) : undefined}
      >
        {isPage && <IconButton icon="bookmark" label={`Bookmark ${title}`} onClick={() => void addBookmark(page)} />}
        {isPage && <IconButton icon="trash" label={`Forget ${title}`} onClick={() => forgetPage(page)} />}
      </Item>
    );
  };
  const renderBookmark = (bookmark: Bookmark): VNode => (
    <Item
      key={bookmark.id}
      title={bookmark.title || bookmark.url}
      subtitle={[bookmark.url, ...bookmark.tags].join(" · ")}
      text={bookmark.notes}
      onOpen={() => open(bookmark.url)}
    >
      <IconButton
        icon="trash"
        label={`Delete the bookmark ${bookmark.title}`}
        onClick={() => deleteBookmark(bookmark)}
      />
    </Item>
  );
  return (
    <div class="padded">
      <form class="row" role="search" onSubmit={search}>
        <input
          name="query"
          type="search"
          aria-label="Search the memory"
          placeholder="Search what has been read"
          defaultValue={query}
          onInput={(event) => event.currentTarget.value || changeQuery(() => "")}
        />
        <button>Search</button>
      </form>
      {found.error && <p class="failed">{found.error}</p>}
      <div class="columns">
        <div>
          <h3>{query ? "Found" : "Read lately"}</h3>
          {pages?.length === 0 && <Empty title={query ? "Nothing matches" : "Nothing has been read yet"} />}
          <ul class="items">{pages?.map(renderPage)}</ul>
        </div>
        <div>
          <h3>Bookmarks</h3>
          {bookmarks?.length === 0 && <Empty title="No bookmarks" />}
          <ul class="items">{bookmarks?.map(renderBookmark)}</ul>
        </div>
      </div>
    </div>
  );
}
