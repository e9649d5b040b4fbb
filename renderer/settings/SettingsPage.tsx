import { changeSettings } from '../../core/api/hub.ts';
import type { Settings } from '../../core/settings.ts';
import { chime } from '../app/alerts.ts';
import { BackupCard } from '../backup/BackupCard.tsx';
import { IntervalChoice, ModeChoice } from '../controls/choices.tsx';
import { useControlsText } from '../controls/strings.ts';
import { BUDGET_FIELDS } from '../details/BudgetSection.tsx';
import { useDetailsText } from '../details/strings.ts';
import { Card, Page, Row } from '../kit/display.tsx';
import { MINUTE_MS } from '../kit/format.ts';
import { NumberInput, Segmented, Switch } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useHub } from '../live/store.ts';
import { usePlansText } from '../plans/strings.ts';
import { BrowsersCard } from './BrowsersCard.tsx';
import { LanguageChoice, useLanguageOverride } from './LanguageChoice.tsx';
import { NotificationsRow } from './NotificationsRow.tsx';
import { useSettingsText } from './strings.ts';
import { TemplatesCard } from './TemplatesCard.tsx';

const THEMES = ['system', 'light', 'dark'] as const;

const change = (settings: Partial<Settings>) => act(changeSettings, settings);

export default function SettingsPage() {
  const text = useSettingsText();
  const controls = useControlsText();
  const details = useDetailsText();
  const plans = usePlansText();
  const settings = useHub((state) => state.settings);
  const version = useHub((state) => state.version);
  const setSound = (sound: boolean): void => {
    if (sound) chime();
    void change({ sound });
  };
  return (
    <Page title={text.settings} lead={text.lead(version)}>
      <Card title={text.appearance}>
        <Row label={text.language} hint={useLanguageOverride() ?? text.languageHint}>
          <LanguageChoice />
        </Row>
        <Row label={text.theme}>
          <Segmented
            label={text.theme}
            value={settings.theme}
            options={THEMES.map((value) => ({ value, label: text[value] }))}
            onChange={(theme) => change({ theme })}
          />
        </Row>
      </Card>
      <Card title={text.alerts} lead={text.alertsLead}>
        <Row label={text.sound}>
          <Switch hideLabel label={text.sound} checked={settings.sound} onChange={setSound} />
        </Row>
        <NotificationsRow />
      </Card>
      <Card title={text.defaults} lead={text.defaultsLead}>
        <Row label={controls.mode} hint={controls.modeHints[settings.continueMode]}>
          <ModeChoice value={settings.continueMode} onChange={(continueMode) => change({ continueMode })} />
        </Row>
        <Row label={controls.autocontinue}>
          <Switch
            hideLabel
            label={controls.autocontinue}
            checked={settings.sessionAutoContinue}
            onChange={(sessionAutoContinue) => change({ sessionAutoContinue })}
          />
        </Row>
        <Row label={controls.interval} hint={text.intervalHint}>
          <IntervalChoice
            value={settings.timedReplyIntervalMs}
            onChange={(timedReplyIntervalMs) => change({ timedReplyIntervalMs })}
          />
        </Row>
        <NumberRow name="autoContinueDelayMs" label={text.delay} min={0} unit={1000} />
      </Card>
      <Card title={text.budgets} lead={`${details.budgetHint} ${text.budgetsLead}`}>
        {BUDGET_FIELDS.map((name) => (
          <NumberRow key={name} name={name} label={details.limits[name]} />
        ))}
      </Card>
      <TemplatesCard />
      <Card title={text.everyChat}>
        <NumberRow name="maxDailyRounds" label={text.dailyRounds} />
        <NumberRow name="offAfterMs" label={text.offAfter} unit={MINUTE_MS} />
        <NumberRow name="maxIdleCalls" label={text.idleCalls} hint={text.idleCallsHint} min={0} />
        <Row label={text.requireKey} hint={text.requireKeyHint}>
          <Switch
            hideLabel
            label={text.requireKey}
            checked={settings.requireKey}
            onChange={(requireKey) => change({ requireKey })}
          />
        </Row>
      </Card>
      <BrowsersCard />
      <Card title={plans.storage} lead={plans.storageLead}>
        <NumberRow name="maxImageMegabytes" label={plans.imageRoom} hint={plans.imageRoomHint} min={0} />
        <Row label={plans.removeOldImages} hint={plans.removeOldImagesHint}>
          <Switch
            hideLabel
            label={plans.removeOldImages}
            checked={settings.removeOldImages}
            onChange={(removeOldImages) => change({ removeOldImages })}
          />
        </Row>
      </Card>
      <BackupCard />
    </Page>
  );
}

interface NumberRowProps {
  name: { [Name in keyof Settings]: Settings[Name] extends number ? Name : never }[keyof Settings];
  label: string;
  hint?: string;
  min?: number;
  /** How many of the stored unit make one of the unit shown. */
  unit?: number;
}

function NumberRow({ name, label, hint, min, unit = 1 }: NumberRowProps) {
  const value = useHub((state) => state.settings[name]);
  return (
    <Row label={label} hint={hint}>
      <NumberInput
        name={name}
        label={label}
        value={value / unit}
        min={min}
        onCommit={(shown) => change({ [name]: shown * unit })}
      />
    </Row>
  );
}
