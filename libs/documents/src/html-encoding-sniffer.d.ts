// The published types stop at version 3.
declare module 'html-encoding-sniffer' {
  export default function sniffEncoding(
    bytes: Uint8Array,
    options?: { xml?: boolean; defaultEncoding?: string; maxPrescanBytes?: number },
  ): string;
}
