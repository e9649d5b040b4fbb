import { Page } from '../kit/display.tsx';
import { AlertsCard } from './AlertsCard.tsx';
import { usePhoneText } from './strings.ts';

export default function PhonePage() {
  const text = usePhoneText();
  return (
    <Page title={text.title} lead={text.lead}>
      <AlertsCard />
    </Page>
  );
}
