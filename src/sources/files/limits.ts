export const MAX_FILE_BYTES = 2 ** 30;
export const MAX_ROWS = 5_000_000;
export const MAX_ROW_CHARS = 2 ** 20;
export const MAX_COLUMNS = 16_384;
export const MAX_UNPACKED_SHEET_BYTES = 2 ** 30;
/** A workbook's table of texts is held in memory, unlike its sheets. */
export const MAX_UNPACKED_TEXT_BYTES = 2 ** 28;
export const MAX_MERGED_CELLS = 5_000_000;
