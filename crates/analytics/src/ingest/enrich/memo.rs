//! Remembering what has been worked out from a header or an address.

use quick_cache::unsync::Cache;

pub(super) fn cached<Value, Output>(
    memo: &mut Cache<u64, Value>,
    key: u64,
    apply: impl FnOnce(&Value) -> Output,
    compute: impl FnOnce() -> Value,
) -> Output {
    if let Some(known) = memo.get(&key) {
        return apply(known);
    }
    let value = compute();
    let output = apply(&value);
    memo.insert(key, value);
    output
}
