import { listChannels } from '../../core/api/channels.ts';
import { TunnelCard } from '../devices/TunnelCard.tsx';
import { Page } from '../kit/display.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { AlertsCard } from './AlertsCard.tsx';
import { BotsCard } from './BotsCard.tsx';
import { ProxyCard } from './ProxyCard.tsx';
import { usePhoneText } from './strings.ts';
import './phone.css';

export default function PhonePage() {
  const text = usePhoneText();
  const all = useRoute(listChannels, {}, { topic: 'channels' });
  return (
    <Page title={text.title} lead={text.lead}>
      <QueryView from={all}>
        {({ channels }) => (
          <>
            <BotsCard channels={channels.filter(({ twoWay }) => twoWay)} />
            <TunnelCard />
            <AlertsCard channels={channels.filter(({ twoWay }) => !twoWay)} />
            <ProxyCard />
          </>
        )}
      </QueryView>
    </Page>
  );
}
