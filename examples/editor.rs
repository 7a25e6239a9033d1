//! A diagram editor with undo and redo, and a client that mirrors it.
//!
//! Deleting a shape detaches it, so undo brings it back under the same handle and every arrow to it
//! works again. The client stores each shape at the editor's handle, so it needs no table of ids.

use spawnpool::{Arena, Handle, InsertAtCause, InsertAtError};

type ShapeId = Handle<Shape>;

#[derive(Clone, Debug, PartialEq)]
struct Shape {
    label: String,
    arrow_to: Option<ShapeId>,
}

/// Gives a handle a shape, or takes its shape away. Making a change yields the one that undoes it.
struct Change {
    id: ShapeId,
    shape: Option<Shape>,
}

/// What the editor tells its client.
#[derive(Clone)]
enum Message {
    Show(ShapeId, Shape),
    /// The shape is gone, but may come back.
    Hide(ShapeId),
    /// The shape will never come back.
    Forget(ShapeId),
}

#[derive(Default)]
struct Editor {
    shapes: Arena<Shape>,
    undo_stack: Vec<Change>,
    redo_stack: Vec<Change>,
    outbox: Vec<Message>,
}

impl Editor {
    fn add(&mut self, label: &str, arrow_to: Option<ShapeId>) -> ShapeId {
        // A reserved handle is detached, so adding a shape is the same change as undoing a delete.
        let id = self.shapes.reserve_key();
        self.edit(Change { id, shape: Some(Shape { label: label.into(), arrow_to }) });
        id
    }

    fn rename(&mut self, id: ShapeId, label: &str) {
        if let Some(&Shape { arrow_to, .. }) = self.shapes.get(id) {
            self.edit(Change { id, shape: Some(Shape { label: label.into(), arrow_to }) });
        }
    }

    fn delete(&mut self, id: ShapeId) {
        if self.shapes.contains_key(id) {
            self.edit(Change { id, shape: None });
        }
    }

    fn undo(&mut self) {
        if let Some(change) = self.undo_stack.pop() {
            let opposite = self.apply(change);
            self.redo_stack.push(opposite);
        }
    }

    fn redo(&mut self) {
        if let Some(change) = self.redo_stack.pop() {
            let opposite = self.apply(change);
            self.undo_stack.push(opposite);
        }
    }

    fn edit(&mut self, change: Change) {
        self.discard_redo_stack();
        let opposite = self.apply(change);
        self.undo_stack.push(opposite);
    }

    fn apply(&mut self, Change { id, shape }: Change) -> Change {
        let previous = self.shapes.detach(id);
        match shape {
            Some(shape) => {
                self.outbox.push(Message::Show(id, shape.clone()));
                self.shapes.reattach(id, shape);
            }
            None => self.outbox.push(Message::Hide(id)),
        }
        Change { id, shape: previous }
    }

    /// A detached handle holds its slot, so this ends those that only a redo could have filled.
    fn discard_redo_stack(&mut self) {
        for Change { id, .. } in self.redo_stack.drain(..) {
            let is_in_history = self.undo_stack.iter().any(|change| change.id == id);
            if self.shapes.is_detached(id) && !is_in_history {
                self.shapes.remove(id);
                self.outbox.push(Message::Forget(id));
            }
        }
    }
}

#[derive(Default)]
struct Client {
    shapes: Arena<Shape>,
}

impl Client {
    fn receive(&mut self, message: Message) -> Result<(), InsertAtError<Shape>> {
        match message {
            Message::Show(id, shape) => drop(self.shapes.insert_at(id, shape)?),
            Message::Hide(id) => drop(self.shapes.detach(id)),
            Message::Forget(id) => drop(self.shapes.remove(id)),
        }
        Ok(())
    }
}

/// The editor and its client, with a perfect network between them.
#[derive(Default)]
struct Connection {
    editor: Editor,
    client: Client,
}

impl Connection {
    /// Does one thing in the editor, and checks that the client then has the same shapes.
    fn step<R>(&mut self, name: &str, action: impl FnOnce(&mut Editor) -> R) -> R {
        let result = action(&mut self.editor);
        for message in self.editor.outbox.drain(..) {
            self.client.receive(message).expect("the messages arrive in order");
        }
        assert_eq!(self.client.shapes, self.editor.shapes);
        println!("{name:<14}{}", draw(&self.client.shapes));
        result
    }
}

fn draw(shapes: &Arena<Shape>) -> String {
    let label_of = |id| shapes.get(id).map_or("?", |shape| &shape.label);
    let draw_one = |shape: &Shape| match shape.arrow_to {
        Some(target) => format!("{} -> {}", shape.label, label_of(target)),
        None => shape.label.clone(),
    };
    shapes.values().map(draw_one).collect::<Vec<_>>().join(", ")
}

fn main() {
    let mut connection = Connection::default();
    let door = connection.step("add door", |editor| editor.add("door", None));
    connection.step("add key", |editor| editor.add("key", Some(door)));
    connection.step("rename door", |editor| editor.rename(door, "gate"));

    connection.step("delete gate", |editor| editor.delete(door));
    assert_eq!(draw(&connection.client.shapes), "key -> ?");
    connection.step("undo", Editor::undo);
    connection.step("undo", Editor::undo);
    assert_eq!(draw(&connection.client.shapes), "door, key -> door");
    connection.step("redo", Editor::redo);

    // An edit after an undo ends the trap's life for good.
    let trap = connection.step("add trap", |editor| editor.add("trap", None));
    let late_message = Message::Show(trap, connection.editor.shapes[trap].clone());
    connection.step("undo", Editor::undo);
    connection.step("add chest", |editor| editor.add("chest", Some(door)));

    let refusal = connection.client.receive(late_message).unwrap_err();
    assert_eq!(refusal.cause, InsertAtCause::Ended);
    assert_eq!(draw(&connection.client.shapes), "gate, key -> gate, chest -> gate");
}
