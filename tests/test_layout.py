"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
SOURCE = [*(ROOT / "chartadate").rglob("*.py"), *(ROOT / "pages").glob("*.py")]


def test_no_folder_has_more_than_twenty_modules():
    sizes = Counter(path.parent for path in SOURCE if path.name != "__init__.py")
    assert [folder for folder, size in sizes.items() if size > 20] == []


def test_no_two_classes_share_a_name():
    nodes = (node for path in SOURCE for node in ast.parse(path.read_text("utf-8")).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_workflows_open_transactions():
    opening = re.compile(r"collection\.(read|reading|writing)\(|(reading|writing)_as\(")
    openers = [path for path in SOURCE if opening.search(path.read_text("utf-8"))]
    assert {path.relative_to(ROOT).parts[1] for path in openers} == {"workflows", "store"}


def test_the_architecture_names_every_folder():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    folders = {path.parent.name for path in SOURCE}
    assert [folder for folder in folders if f"{folder}/" not in page] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("chartadate", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)
