package io.secstream.runtime.internal.state;

import io.secstream.protocol.internal.wire.StateEntry;

/** Takes the state that has changed since the last commit. */
public interface StateWriter {
  void put(ByteKey key, StateEntry.Builder entry);

  void delete(ByteKey key);

  /** The writer of one operator, whose keys cannot meet another's. */
  default StateWriter ownedBy(String operator) {
    StateWriter shared = this;
    ByteKey.Builder keys = new ByteKey.Builder();
    return new StateWriter() {
      @Override
      public void put(ByteKey key, StateEntry.Builder entry) {
        shared.put(qualified(key), entry.setOperator(operator));
      }

      @Override
      public void delete(ByteKey key) {
        shared.delete(qualified(key));
      }

      private ByteKey qualified(ByteKey key) {
        return keys.clear().add("operator").add(operator).add(key).build();
      }
    };
  }

  /** The key of an entry of which there is only one. */
  static ByteKey named(String name) {
    return new ByteKey.Builder().add(name).build();
  }
}
