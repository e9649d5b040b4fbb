/** The only message between the app and its window. It carries what follows the `#` of a link to the panel. */
export const GO_TO = 'pchat:go-to';
