import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { changeSettings } from '../../core/api/hub.ts';
import { useComposerText } from '../composer/strings.ts';
import { type Template, TemplateDialog } from '../composer/TemplateDialog.tsx';
import { Button, IconButton } from '../kit/Button.tsx';
import { Card, Row } from '../kit/display.tsx';
import { act, toast } from '../kit/toast.tsx';
import { useHub } from '../live/store.ts';
import { useSettingsText } from './strings.ts';

export function TemplatesCard() {
  const text = useSettingsText();
  const templates = useHub((state) => state.settings.templates);
  const [editing, setEditing] = useState<Template>();
  const remove = async (template: Template): Promise<void> => {
    if (!(await act(changeSettings, { templates: templates.filter((other) => other !== template) }))) return;
    const undo = (): unknown => {
      const now = useHub.getState().settings.templates;
      return act(changeSettings, {
        templates: [...now, { ...template, name: freeName(template.name, now) }],
      });
    };
    toast(text.removed(template.name), { action: { label: text.undo, run: undo } });
  };
  const add = (
    <Button small icon={Plus} onClick={() => setEditing({ name: '', text: '' })}>
      {text.addTemplate}
    </Button>
  );
  return (
    <Card title={useComposerText().templates} lead={text.templatesLead} action={add}>
      {templates.map((template) => (
        <Row key={template.name} label={`/${template.name}`} hint={template.text.slice(0, 160)}>
          <IconButton
            small
            icon={Pencil}
            label={text.edit(template.name)}
            onClick={() => setEditing(template)}
          />
          <IconButton
            small
            icon={Trash2}
            label={text.remove(template.name)}
            onClick={() => remove(template)}
          />
        </Row>
      ))}
      {editing && <TemplateDialog template={editing} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}

/** Another may have taken the name meanwhile, and neither is to be lost. */
function freeName(wanted: string, templates: Template[]): string {
  let free = wanted;
  for (let count = 2; templates.some(({ name }) => name === free); count += 1) free = `${wanted}-${count}`;
  return free;
}
