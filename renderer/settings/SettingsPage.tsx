import { pointsSpace } from '../../core/api/changes.ts';
import { changeSettings } from '../../core/api/hub.ts';
import { listBrowsers, revokeBrowser } from '../../core/api/sign-in.ts';
import type { Settings } from '../../core/settings.ts';
import { chime } from '../app/alerts.ts';
import { BackupCard } from '../backup/BackupCard.tsx';
import { useChangesText } from '../changes/strings.ts';
import { IntervalChoice, ModeChoice } from '../controls/choices.tsx';
import { useControlsText } from '../controls/strings.ts';
import { BUDGET_FIELDS } from '../details/BudgetSection.tsx';
import { useDetailsText } from '../details/strings.ts';
import { DevicesCard } from '../devices/DevicesCard.tsx';
import { Card, Page, Row } from '../kit/display.tsx';
import { MINUTE_MS } from '../kit/format.ts';
import { NumberInput, Segmented, Switch } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useHub } from '../live/store.ts';
import { usePlansText } from '../plans/strings.ts';
import { LanguageChoice, useLanguageOverride } from './LanguageChoice.tsx';
import { NotificationsRow } from './NotificationsRow.tsx';
import { SignInRow } from './SignInRow.tsx';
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
        <SwitchRow name="sessionAutoContinue" label={controls.autocontinue} />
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
        <SwitchRow name="keepAwake" label={text.keepAwake} hint={text.keepAwakeHint} />
        <NumberRow name="maxDailyRounds" label={text.dailyRounds} />
        <NumberRow name="offAfterMs" label={text.offAfter} unit={MINUTE_MS} />
        <NumberRow name="maxIdleCalls" label={text.idleCalls} hint={text.idleCallsHint} min={0} />
        <SwitchRow name="requireKey" label={text.requireKey} hint={text.requireKeyHint} />
      </Card>
      <BrowsersCard />
      <DevicesCard />
      <Card title={plans.storage} lead={plans.storageLead}>
        <NumberRow name="maxImageMegabytes" label={plans.imageRoom} hint={plans.imageRoomHint} min={0} />
        <SwitchRow name="removeOldImages" label={plans.removeOldImages} hint={plans.removeOldImagesHint} />
        <RestorePointRows />
      </Card>
      <BackupCard />
    </Page>
  );
}

interface SettingRowProps<Value> {
  name: { [Name in keyof Settings]: Settings[Name] extends Value ? Name : never }[keyof Settings];
  label: string;
  hint?: string;
}

function SwitchRow({ name, label, hint }: SettingRowProps<boolean>) {
  const checked = useHub((state) => state.settings[name]);
  return (
    <Row label={label} hint={hint}>
      <Switch hideLabel label={label} checked={checked} onChange={(on) => change({ [name]: on })} />
    </Row>
  );
}

interface NumberRowProps extends SettingRowProps<number> {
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

function RestorePointRows() {
  const text = useChangesText();
  const { data } = useRoute(pointsSpace, {}, { topic: 'changes' });
  const hint = data && text.roomHint((data.bytes / 2 ** 20).toFixed(1));
  return (
    <>
      <SwitchRow name="restorePoints" label={text.restorePoints} hint={text.restorePointsHint} />
      <NumberRow name="maxPointMegabytes" label={text.room} hint={hint} />
    </>
  );
}

function BrowsersCard() {
  const text = useSettingsText();
  const { data } = useRoute(listBrowsers, {}, { topic: 'browsers' });
  return (
    <Card title={text.browsers} lead={text.browsersLead}>
      {data?.browsers.map((browser) => (
        <SignInRow key={browser.id} {...browser} onSignOut={() => act(revokeBrowser, { id: browser.id })} />
      ))}
    </Card>
  );
}
