package io.secstream.device;

import java.io.IOException;

/**
 * The device has no room for a reading, and has not taken it. There is room again once Kafka has
 * taken earlier ones or, for readings that wait for the clock, once that is set.
 */
public final class BufferFullException extends IOException {
  private static final long serialVersionUID = 1;

  BufferFullException(String message) {
    super(message);
  }
}
