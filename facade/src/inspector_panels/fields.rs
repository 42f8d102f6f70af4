//! The components of the chosen object.

use playhouse_components::{Entity, Error, FieldInfo, FieldValue, Result, World};
use playhouse_ui::{Phrase, Ui};

use super::edit::Edit;

#[derive(Default)]
pub(super) struct Fields {
    /// What is being typed, which the field shows in place of its value.
    draft: Option<Edit>,
    /// What is to be done between frames.
    pub edits: Vec<Edit>,
    /// Why the last of those was refused.
    pub problem: Option<String>,
}

impl Fields {
    pub fn show(&mut self, ui: &mut Ui, world: &World, object: Entity) -> Result {
        let mut draft = self.draft.take();
        for component in Error::catch(|| world.inspect(object))? {
            let name = &component.name;
            ui.label(name.strip_prefix("playhouse.").unwrap_or(name).to_owned()).skin("accent");
            let fields = Error::catch(|| world.fields(object, name))?;
            if fields.is_empty() && !component.line.is_empty() {
                ui.label(component.line).skin("muted").padding(5.0, 0.0);
            }
            ui.keyed(name, |ui| {
                for field in fields {
                    let edit = Edit::of(world, object, name, field.name, &field.value);
                    match edit.filter(|_| field.writable) {
                        Some(edit) => self.editable(ui, &field, edit, &mut draft),
                        None => {
                            _ = ui
                                .label(clipped(format!("{}: {}", field.name, field.value)))
                                .skin("muted")
                                .padding(5.0, 0.0)
                        }
                    }
                }
            });
        }
        Ok(())
    }

    fn editable(
        &mut self,
        ui: &mut Ui,
        field: &FieldInfo,
        mut edit: Edit,
        draft: &mut Option<Edit>,
    ) {
        let label = Phrase::literal(field.name);
        let changed = match field.value {
            FieldValue::Bool(mut on) => {
                let changed = ui.toggle(label, &mut on).changed();
                edit.text = on.to_string();
                changed
            }
            FieldValue::Choice { chosen, choices } => {
                let mut at = choices.iter().position(|&it| it == chosen).unwrap_or(0);
                let changed = ui
                    .choice(label, &mut at, choices.iter().copied().map(Phrase::literal))
                    .changed();
                edit.text = (*choices.get(at).unwrap_or(&chosen)).to_owned();
                changed
            }
            _ => {
                let is_this = |it: &mut Edit| {
                    (it.object, &it.component, &it.field)
                        == (edit.object, &edit.component, &edit.field)
                };
                let typed = draft.take_if(is_this);
                let was_typed = typed.is_some();
                edit = typed.unwrap_or(edit);
                let line = ui.text_field(label, &mut edit.text);
                if (was_typed || line.changed()) && line.has_focus() && !line.submitted() {
                    self.draft = Some(edit.clone());
                }
                line.changed()
            }
        };
        self.edits.extend(changed.then_some(edit));
    }
}

/// At most a few lines of it.
pub(super) fn clipped(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(110) {
        text.replace_range(end.., "…");
    }
    text
}
