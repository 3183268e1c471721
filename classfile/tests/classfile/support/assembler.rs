//! Builds the classes that `javac` will not.

/// A Java 1.1 class `Old` with one method, which has no frames, four stack slots and four locals.
pub struct Assembly<'a> {
    pub access: u16,
    pub name: &'a str,
    pub descriptor: &'a str,
    pub code: &'a [u8],
    /// Start, end and handler offsets of entries that catch anything.
    pub handlers: &'a [[u16; 3]],
}

impl Assembly<'_> {
    /// Pool indices for `code`: `Object`, its constructor, `System.out` and `println(int)`.
    pub const OBJECT: u8 = 4;
    pub const INIT: u8 = 13;
    pub const OUT: u8 = 19;
    pub const PRINTLN: u8 = 25;

    pub fn bytes(&self) -> Vec<u8> {
        let mut pool = Pool::default();
        let (this, object) = (pool.class("Old"), pool.class("java/lang/Object"));
        let [name, descriptor, code_name] = [self.name, self.descriptor, "Code"].map(|text| pool.text(text));
        let members = [
            pool.member(10, "java/lang/Object", "<init>", "()V"),
            pool.member(9, "java/lang/System", "out", "Ljava/io/PrintStream;"),
            pool.member(10, "java/io/PrintStream", "println", "(I)V"),
        ];
        assert_eq!(members, [Self::INIT, Self::OUT, Self::PRINTLN].map(u16::from));

        let mut code = [&words(&[4, 4, 0, self.code.len() as u16]), self.code].concat();
        code.extend(words(&[self.handlers.len() as u16]));
        code.extend(self.handlers.iter().flat_map(|&[start, end, handler]| words(&[start, end, handler, 0])));
        code.extend(words(&[0]));
        [
            words(&[0xcafe, 0xbabe, 3, 45, pool.count + 1]),
            pool.bytes,
            words(&[0x21, this, object, 0, 0, 1]),
            words(&[self.access, name, descriptor, 1, code_name, 0, code.len() as u16]),
            code,
            words(&[0]),
        ]
        .concat()
    }
}

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    count: u16,
}

impl Pool {
    fn add(&mut self, tag: u8, operands: &[u16]) -> u16 {
        self.bytes.push(tag);
        self.bytes.extend(words(operands));
        self.count += 1;
        self.count
    }

    fn text(&mut self, text: &str) -> u16 {
        let index = self.add(1, &[text.len() as u16]);
        self.bytes.extend(text.bytes());
        index
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(7, &[name])
    }

    fn member(&mut self, tag: u8, owner: &str, name: &str, descriptor: &str) -> u16 {
        let owner = self.class(owner);
        let texts = [self.text(name), self.text(descriptor)];
        let name_and_type = self.add(12, &texts);
        self.add(tag, &[owner, name_and_type])
    }
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}
