import { onTestFinished } from 'vitest';
import { connectSource } from '../../../src/sources/live/connect-source.js';
import { SourceSettings } from '../../../src/sources/live/settings.js';

export async function openShop(start) {
  const shop = await start();
  onTestFinished(shop.close);
  const connect = (settings = shop.settings) =>
    connectSource(SourceSettings.parse(settings), { secret: (name) => shop.env[name] });
  return { shop, connect, source: connect() };
}
