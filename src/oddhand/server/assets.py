"""The page's files as a browser gets them: joined, compressed, and at addresses that change when they do.

There is no build step: this is done in memory, and again whenever a file has changed.
"""

import asyncio
import gzip
import html
import json
import posixpath
import re
import time
from collections.abc import Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from pydantic_core import to_json

from oddhand.games import GAMES
from oddhand.words import LANGUAGES, catalogue

PACKAGE = Path(__file__).parents[1]
WEB = PACKAGE / "web"
# Only these are served, since a game's folder may hold its source too. Windows takes media types from its
# registry, where .js may be plain text; a browser then refuses the module.
MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}
CHECK_SECONDS = 0.5
SCRIPT, STYLES = "joined.js", "joined.css"

_COMMENT = re.compile(r"^ */\*(?:(?!\*/).)*\*/ *\n|^ *// [^\n]*\n", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r'^import (?:\{([^}]*)\}|(\w+)) from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+|\{[^}]*\}))", re.MULTILINE)
_LINK = re.compile(r' *<link rel="stylesheet" href="static/([^"]+)">\n')
_PRELUDE = """\
export const modules = {};
const root = new URL(".", import.meta.url).href;
const load = (path, from) => {
  const url = new URL(path, root + from).href;
  return modules[url.slice(root.length)] ?? import(url);
};
"""


class File:
    def __init__(self, name: str, content: bytes | str) -> None:
        self.content = content.encode() if isinstance(content, str) else content
        self.media_type = MEDIA_TYPES[posixpath.splitext(name)[1]]
        self.is_text = self.media_type.startswith("text") or name.endswith((".json", ".svg"))
        # Of the content, because installers can give different versions of a file the same date.
        self.tag = sha256(self.content).hexdigest()[:24]

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.content, 6, mtime=0)

    @property
    def text(self) -> str:
        return self.content.decode().replace("\r\n", "\n")


def sources() -> dict[str, Path]:
    """Each file by its address under static/."""
    folders = {"": WEB} | {f"games/{name}/": spec.part("web") for name, spec in GAMES.items()}
    return {
        prefix + path.relative_to(folder).as_posix(): path
        for prefix, folder in folders.items()
        if folder
        for path in sorted(Path(folder).rglob("*"))
        if path.suffix in MEDIA_TYPES and path.is_file() and _may_serve(path, folder)
    }


def _may_serve(path: Path, folder: Path) -> bool:
    """Not a link that leads out of a game's folder. Some installers link each of a package's own files."""
    return path.is_relative_to(PACKAGE) or path.resolve().is_relative_to(Path(folder).resolve())


def stamps(paths: Mapping[str, Path]) -> dict[str, tuple[int, ...]]:
    stats = {name: path.stat() for name, path in paths.items()}
    return {name: (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats.items()}


class Assets:
    """oddhand's own modules are joined into one script. Other games' are loaded as they were written."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self.stamps = stamps(paths)
        self.originals = {name: File(name, path.read_bytes()) for name, path in paths.items()}
        own: dict[Path, str] = {}
        for name, path in paths.items():
            if path.is_relative_to(PACKAGE):
                own.setdefault(path, name)
        modules = {name: self.originals[name].text for name in own.values() if name.endswith(".js")}
        script, exports = join_modules(modules)
        self._html = self.originals["index.html"].text
        self._sheets = _LINK.findall(self._html)
        self._sheets += [
            name for name in own.values() if name.endswith("/table.css") and name not in self._sheets
        ]
        styles = "".join(_plain(self.originals[name].text) for name in self._sheets)

        made = {SCRIPT: script, STYLES: styles}
        made |= {f"words/{code}.json": to_json(catalogue(code)).decode() for code in LANGUAGES}
        # Another game's module gets the page's own copy of what it imports, and not a second one.
        for name, path in paths.items():
            if own.get(path) in exports:
                made[name] = _re_export(name, own[path], exports[own[path]])
        self.files = self.originals | {name: File(name, text) for name, text in made.items()}
        tags = "".join(name + file.tag for name, file in self.files.items())
        self.version = sha256(tags.encode()).hexdigest()[:16]

    def index(self, language: str, offer: object) -> File:
        """index.html, with all that the page needs to start, or the address of it."""
        base, joins = f"assets/{self.version}/", html.escape(" ".join(self._sheets))
        data = json.dumps(offer).replace("<", "\\u003c")
        head = (
            f'<link rel="stylesheet" href="{base}{STYLES}" data-joins="{joins}">'
            f'<link rel="preload" href="{base}words/{language}.json" as="fetch" crossorigin>'
            f'<script type="application/json" id="offer">{data}</script>'
        )
        page = (
            _LINK.sub("", self._html).replace("static/main.js", base + SCRIPT).replace('"static/', f'"{base}')
        )
        return File("index.html", page.replace("</head>", f"{head}</head>"))


class AssetCache:
    def __init__(self) -> None:
        self._assets: Assets | None = None
        self._checking = asyncio.Lock()
        self._checked = 0.0

    async def current(self) -> Assets:
        return self._assets or await self.fresh()

    async def fresh(self) -> Assets:
        """As the files on disk now are, to within a moment."""
        async with self._checking:
            if self._assets is None or time.monotonic() - self._checked > CHECK_SECONDS:
                self._assets, self._checked = await asyncio.to_thread(self._renewed), time.monotonic()
            return self._assets

    def _renewed(self) -> Assets:
        paths = sources()
        if self._assets and self._assets.stamps == stamps(paths):
            return self._assets
        return Assets(paths)


def join_modules(texts: Mapping[str, str]) -> tuple[str, dict[str, list[str]]]:
    """One script that runs each module once, after those it imports. Also gives the names each exports.

    It knows the forms that the page is written in: named and default imports, and exported declarations.
    """
    exports: dict[str, list[str]] = {}

    def joined(name: str, importers: tuple[str, ...]) -> Iterator[str]:
        if name in importers:
            raise ValueError(f"The page's modules import each other: {' > '.join((*importers, name))}.")
        if name in exports:
            return
        text, imports = _COMMENT.sub("", texts[name]).replace("export {};", ""), []
        for names, default, path in _IMPORT.findall(text):
            source = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
            yield from joined(source, (*importers, name))
            wanted = f"default: {default}" if default else names.replace(" as ", ": ")
            imports.append(f'const {{{wanted}}} = modules["{source}"];\n')
        named = [word for declared in _EXPORT.findall(text) for word in re.findall(r"\w+", declared)]
        text = _EXPORT.sub("", _IMPORT.sub("", text))
        text, has_default = re.subn("^export default ", "const $default = ", text, flags=re.MULTILINE)
        if unknown := re.search(r"^(?:import|export)\b.*", text, re.MULTILINE):
            raise ValueError(f"{name} cannot be joined to the page: {unknown[0]}")
        text = text.replace("import.meta.url", f'(root + "{name}")')
        text = re.sub(r'(?<![\w.])import\((?!")', f'((path) => load(path, "{name}"))(', text)
        exports[name] = named + ["default"] * has_default
        given = ", ".join(named + ["default: $default"] * has_default)
        body = f"{''.join(imports)}{text}return {{{given}}};"
        yield f'modules["{name}"] = (() => {{\n{body}\n}})();\n'

    # main.js starts the page, so it comes last.
    order = sorted(texts, key=lambda name: name == "main.js")
    return _PRELUDE + "".join(part for name in order for part in joined(name, ())), exports


def _plain(styles: str) -> str:
    return re.sub(r"(?m)^ +", "", _COMMENT.sub("", styles))


def _re_export(address: str, module: str, names: list[str]) -> str:
    script = "./" + "../" * address.count("/") + SCRIPT
    lines = [f'import {{ modules as $modules }} from "{script}";']
    for name in names:
        declared = "default" if name == "default" else f"const {name} ="
        lines.append(f'export {declared} $modules["{module}"].{name};')
    return "\n".join(lines)
