/** The same as `appId` in electron-builder.yml, or Windows shows no notifications. */
export const APP_ID = 'app.persistent-chat';
