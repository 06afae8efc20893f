//! Following symbolic links within a root that is not this machine's: the archive, or a sysroot.

/// As many links as the kernel follows in one path.
const MOST_LINKS: usize = 40;

/// The names in a path, without empty ones and `.`.
pub fn names(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let names = path.split(|&byte| byte == b'/');
    names.filter(|&name| !matches!(name, b"" | b"."))
}

/// The folder and the last name.
pub fn split(path: &[u8]) -> (&[u8], &[u8]) {
    match memchr::memrchr(b'/', path) {
        Some(slash) => (&path[..slash], &path[slash + 1..]),
        None => (&[], path),
    }
}

pub fn join(folder: &[u8], name: &[u8]) -> Vec<u8> {
    match folder.is_empty() {
        true => name.to_owned(),
        false => [folder, name].join(&b'/'),
    }
}

/// Where `path` leads, as a path from the root with no link, `..` or leading slash in it. It need not
/// exist. `link_at` is asked of such paths. There is no answer if the links go round in a circle.
pub fn resolve(path: &[u8], link_at: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Option<Vec<u8>> {
    let mut ahead: Vec<_> = names(path).rev().map(Vec::from).collect();
    let (mut reached, mut links) = (Vec::new(), 0);
    while let Some(name) = ahead.pop() {
        if name == b".." {
            reached.truncate(split(&reached).0.len());
            continue;
        }
        let next = join(&reached, &name);
        let Some(target) = link_at(&next) else {
            reached = next;
            continue;
        };
        links += 1;
        if links > MOST_LINKS {
            return None;
        }
        if target.starts_with(b"/") {
            reached.clear();
        }
        ahead.extend(names(&target).rev().map(Vec::from));
    }
    Some(reached)
}
