import { TICKET_MINUTES } from '../../core/api/sign-in.ts';
import { defineText } from '../kit/text.ts';

export const useDeviceText = defineText({
  en: {
    title: 'The panel on your phone',
    lead: 'Read, reply, answer, pause and review changes through your own HTTPS tunnel. A phone reaches no terminal, set-up or setting.',
    tunnelStep: 'Start a tunnel to this port. With Tailscale:',
    origin: 'The address that the tunnel gives',
    port: 'Port',
    turnOn: 'Turn on',
    turnOff: 'Turn off',
    leadsTo: (port: number) => `Its tunnel leads to 127.0.0.1:${port}. Turning off signs every device out.`,
    add: 'Sign a device in',
    code: 'QR code that signs a device in',
    scan: `Scan this with the phone’s camera. It works once, within ${TICKET_MINUTES.device} minutes.`,
    expired: 'That code has expired.',
    devices: 'Signed-in devices',
    devicesLead: 'Each can drive your agents. Signing one out cuts it off at once.',
  },
  zh: {
    title: '在手机上打开面板',
    lead: '通过你自己的 HTTPS 隧道查看、回复、处理请求、暂停和审阅改动。手机无法使用终端、接入和设置。',
    tunnelStep: '先建一条指向这个端口的隧道。使用 Tailscale 时：',
    origin: '隧道给出的地址',
    port: '端口',
    turnOn: '开启',
    turnOff: '关闭',
    leadsTo: (port) => `隧道应指向 127.0.0.1:${port}。关闭后，所有设备都会退出登录。`,
    add: '登录一台设备',
    code: '用于登录设备的二维码',
    scan: `用手机相机扫描。只能用一次，${TICKET_MINUTES.device} 分钟内有效。`,
    expired: '这个二维码已过期。',
    devices: '已登录的设备',
    devicesLead: '每台设备都能指挥你的 Agent。退出登录会立即生效。',
  },
});
