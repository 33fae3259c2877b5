"""The arena on the web: public pages, the JSON API and the way in for entrants (docs/web.md).

`hansa serve` is three processes, so that none delays another. The command itself plays the ladder
and watches the other two (`hosting`): the web server (`server`), and the build of one upload
(`judging`). They meet only in the store.

Nothing is imported here, because `hansa entrant` works without the `web` extra.
"""
