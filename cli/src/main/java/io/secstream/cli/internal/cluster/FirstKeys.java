package io.secstream.cli.internal.cluster;

import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** Tells when a local cluster needs 'keys init', which a failed start may have cut short. */
record FirstKeys(ClusterLayout layout) {
  /** Returns whether there is no store yet. Removes only what an unfinished 'keys init' left. */
  boolean prepare() throws IOException {
    if (new StoreFolder(layout.keys().resolve("store")).exists()) {
      noteMade();
      return false;
    }
    if (Files.notExists(layout.keys())) {
      PrivateFiles.writeText(unfinished(), "");
    } else if (Files.exists(unfinished())) {
      PathUtils.deleteDirectory(layout.keys());
    }
    return true;
  }

  /** From now on the master key is kept even without its store, since a backup needs it. */
  void noteMade() throws IOException {
    Files.deleteIfExists(unfinished());
  }

  private Path unfinished() {
    return layout.records().resolve("keys-unfinished");
  }
}
