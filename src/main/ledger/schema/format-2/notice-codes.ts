export const NOTICE_CODES = 'ALTER TABLE notices ADD COLUMN code TEXT;';
