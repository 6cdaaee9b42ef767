package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import java.util.List;

/** Where the cloud learns of key sets. */
public interface PublicKeySource {
  /** Every key set published so far. This may take a round trip. */
  List<PublicKeySet> fetch();
}
