import warnings

from hybor_core.errors import HyborWarning


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
    return path


def caught(function, *arguments, **options):
    """What a call returns, and the warnings that it gives."""
    with warnings.catch_warnings(record=True) as found:
        warnings.simplefilter("always", HyborWarning)
        result = function(*arguments, **options)
    return result, [str(each.message) for each in found if each.category is HyborWarning]
