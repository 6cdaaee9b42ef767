package io.secstream.keymanager.internal.store;

import io.secstream.crypto.key.SecretBytes;

/** What guards a store. A key management service can be one, since it need not give its key out. */
public interface MasterKey {
  byte[] wrap(SecretBytes keys);

  /**
   * The opposite of {@link #wrap}.
   *
   * @throws KeyStoreException if the bytes are damaged, or were wrapped by another key
   */
  SecretBytes unwrap(byte[] wrapped);
}
