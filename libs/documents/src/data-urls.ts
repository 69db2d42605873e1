const DATA_URL = /data:[\w/+.-]{1,60};base64,[\w+/=]+/g;

/** Without embedded pictures, each of which would make hundreds of meaningless passages. */
export function withoutDataUrls(text: string): string {
  return text.replace(DATA_URL, '');
}
