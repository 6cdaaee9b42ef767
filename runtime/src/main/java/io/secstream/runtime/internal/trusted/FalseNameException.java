package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Column;

/**
 * A device has encrypted another name than its own. No result of the device so named is touched.
 */
final class FalseNameException extends DamagedCiphertextException {
  FalseNameException(Column column) {
    super(column, "names another device than its sender");
  }
}
