# What is shorter to say in Starlark than in Go. _list_sort is a method of lists, and _math_gcd a member of math.

def _result(value):
    if value != None:
        print(value)

def divmod(a, b): return a // b, a % b
def format(value, spec = ""): return _format("{:{}}", value, spec)
def map(f, *items): return [f(*each) for each in zip(*items)]
def filter(f, items): return [x for x in _iterable(items) if (f or bool)(x)]
def enumerate(items, start = 0): return _enumerate(items, start)
def iter(items): return list(items)
def hex(n): return _format("{}0x{:x}", "-" * int(n < 0), abs(n))
def bin(n): return _format("{}0b{:b}", "-" * int(n < 0), abs(n))
def min(*args, **options): return _extreme(_min, args, options)
def max(*args, **options): return _extreme(_max, args, options)

def _extreme(f, args, options):
    if "default" in options:
        default = options.pop("default")
        if not args[0]:
            return default
    return f(args if len(args) > 1 else _iterable(args[0]), **options)

# A generator is a list here.
def next(items, *default):
    return items.pop(0) if items or not default else default[0]

def isinstance(value, kinds):
    known = {"int": int, "float": float, "string": str, "bool": bool, "list": list, "tuple": tuple, "dict": dict, "set": set,
             "date": date, "datetime": datetime, "timedelta": timedelta}
    return known.get(type(value)) in (kinds if type(kinds) == "tuple" else [kinds])

def Counter(items = ()):
    counts = defaultdict(int)
    if hasattr(items, "items"):
        counts.update(items)
        return counts
    for item in _iterable(items):
        counts[item] += 1
    return counts

def _defaultdict_most_common(counts, n = None): return sorted(counts.items(), key = lambda item: -item[1])[:n]
def _dict_copy(d): return dict(d)
def _set_copy(s): return set(s)
def _list_copy(items): return list(items)
def _list_count(items, value): return len([x for x in items if x == value])
def _list_reverse(items): _refill(items, reversed(items))
def _list_sort(items, key = None, reverse = False): _refill(items, sorted(items, key = key or (lambda x: x), reverse = reverse))

def _refill(items, content):
    items.clear()
    items.extend(content)

def _float_is_integer(x): return x == int(x)
def _string_isnumeric(s): return s.isdigit()
def _string_join(s, items): return s.join(_iterable(items))
def _string_ljust(s, width, fill = " "): return _format("{:{}<{}}", s, fill, width)
def _string_rjust(s, width, fill = " "): return _format("{:{}>{}}", s, fill, width)
def _string_center(s, width, fill = " "): return _format("{:{}^{}}", s, fill, width)
def _string_zfill(s, width): return "-" + _string_zfill(s[1:], width - 1) if s.startswith("-") else _string_rjust(s, width, "0")
def _string_find(s, part, start = 0, end = None): return _search(s, s.find, part, start, end)
def _string_rfind(s, part, start = 0, end = None): return _search(s, s.rfind, part, start, end)
def _string_index(s, part, start = 0, end = None): return _search(s, s.index, part, start, end)

# Starlark searches by bytes, and a script counts characters.
def _search(s, method, part, start, end):
    offset = lambda characters: len(bytes(_indexable(s)[:characters]))
    found = method(part, start and offset(start), end and offset(end))
    return found if found < 0 else len(s[:found])

def _math_fsum(items): return float(sum(items))
def _math_trunc(x): return int(x)
def _math_log2(x): return _math.log(x, 2)
def _math_log10(x): return round(_math.log(x, 10), 14)
def _math_isclose(a, b, rel_tol = 1e-9, abs_tol = 0): return abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)
def _math_gcd(a, b): return _math_gcd(b, a % b) if b else abs(a)
def _math_lcm(a, b): return abs(a * b) // (_math_gcd(a, b) or 1)
def _math_perm(n, k): return _math_prod(range(n - k + 1, n + 1)) if k <= n else 0
def _math_comb(n, k): return _math_perm(n, k) // _math_factorial(k)
def _math_factorial(n): return _math_perm(n, n) if n >= 0 else fail("a negative number has no factorial")
def _math_sqrt(x): return _math.sqrt(x) if x >= 0 else fail("a negative number has no square root")

def _math_isqrt(n):
    root = int(_math_sqrt(n)) * 2
    while root * root > n:
        root = (root + n // root) // 2
    return root

def _math_prod(items):
    product = 1
    for x in items:
        product *= x
    return product

def _statistics_mean(items): return sum(items) / len(items)
def _statistics_mode(items): return _defaultdict_most_common(Counter(items))[0][0]
def _statistics_variance(items): return _squares(items) / (len(items) - 1)
def _statistics_stdev(items): return _math.sqrt(_statistics_variance(items))
def _statistics_pstdev(items): return _math.sqrt(_squares(items) / len(items))

def _squares(items):
    mean = _statistics_mean(items)
    return sum([(x - mean) * (x - mean) for x in items])

def _statistics_median(items):
    items, half = sorted(items), len(items) // 2
    return items[half] if len(items) % 2 else (items[half - 1] + items[half]) / 2

def _calendar_isleap(year): return _calendar_monthrange(year, 2)[1] == 29

def _calendar_monthrange(year, month):
    first = date(year, month, 1)
    return first.weekday(), (date(year + month // 12, month % 12 + 1, 1) - first).days
