// Searching what has been read, and the bookmarks.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { attempt, day, Empty, IconButton, onSubmit, useCall } from "./parts";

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

function Item({
  title,
  about,
  text,
  remove,
  label,
}: {
  title: string;
  about: string;
  text: string | undefined;
  label: string;
  remove: (() => void) | undefined;
}): VNode {
  return (
    <li>
      <div>
        <strong>{title}</strong>
        <span class="quiet">{about}</span>
        {text && <p>{text}</p>}
      </div>
      {remove && <IconButton icon="trash" label={`${label} ${title}`} onClick={remove} />}
    </li>
  );
}

export function Memory(): VNode {
  const [query, setQuery] = useState("");
  const [found, failure, again] = useCall<{ results?: Page[]; history?: Page[] }>(
    query ? "recall_memory" : "browsing_history",
    "",
    query ? { query, limit: 20 } : {},
  );
  const [saved, , relist] = useCall<{ bookmarks: Bookmark[] }>("list_bookmarks", "", { query, limit: 100 }, 2000);
  const pages = (found?.results ?? found?.history)?.filter((page) => page.kind !== "bookmark");
  const forget = (page: Page) => () => void attempt("browsing_history_clear", "", { url: page.url }).then(again);
  const search = onSubmit(({ query: typed = "" }) => {
    setQuery(typed.trim());
    again();
  });
  return (
    <div class="padded">
      <form class="row" role="search" onSubmit={search}>
        <input name="query" type="search" aria-label="Search the memory" placeholder="Search what has been read" />
        <button>Search</button>
      </form>
      {failure && <p class="failed">{failure}</p>}
      <div class="columns">
        <div>
          <h3>{query ? "Found" : "Read lately"}</h3>
          {pages?.length === 0 && <Empty title={query ? "Nothing matches" : "Nothing has been read yet"} />}
          <ul class="items">
            {pages?.map((page) => (
              <Item
                key={page.url}
                title={page.title || page.url}
                about={`${page.url} · ${day(page.visitedAt)}`}
                text={page.snippet}
                label="Forget"
                remove={page.kind === "script" ? undefined : forget(page)}
              />
            ))}
          </ul>
        </div>
        <div>
          <h3>Bookmarks</h3>
          {saved?.bookmarks.length === 0 && <Empty title="No bookmarks" />}
          <ul class="items">
            {saved?.bookmarks.map((one) => (
              <Item
                key={one.id}
                title={one.title}
                about={[one.url, ...one.tags].join(" · ")}
                text={one.notes}
                label="Delete the bookmark"
                remove={() => void attempt("delete_bookmark", "", { id: one.id }).then(relist)}
              />
            ))}
          </ul>
        </div>
      </div>
    </div>
  );
}
