package io.secstream.cli.internal.embedded;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import javax.security.auth.Subject;
import org.apache.storm.Config;
import org.apache.storm.blobstore.FileBlobStoreImpl;
import org.apache.storm.blobstore.InputStreamWithMeta;
import org.apache.storm.blobstore.LocalFsBlobStore;
import org.apache.storm.blobstore.LocalFsBlobStoreFile;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.nimbus.ILeaderElector;
import org.apache.storm.nimbus.NimbusInfo;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.WrappedKeyNotFoundException;

/**
 * How an embedded supervisor reads a topology from Nimbus's directory. Storm's own store would open
 * and close two ZooKeeper sessions for each file, which takes a second for each topology.
 *
 * <p>Public only because Storm creates it by name.
 */
public final class NimbusBlobReader extends LocalFsBlobStore {
  private File directory = new File("");

  @Override
  public void prepare(
      Map<String, Object> conf, String base, NimbusInfo nimbus, ILeaderElector elector) {
    directory = new File(ConfigUtils.absoluteStormBlobStoreDir(conf), "blobs");
  }

  @Override
  public ReadableBlobMeta getBlobMeta(String key, Subject who) throws KeyNotFoundException {
    try {
      return new ReadableBlobMeta(new SettableBlobMeta(), find(key).getVersion());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public InputStreamWithMeta getBlob(String key, Subject who) throws KeyNotFoundException {
    try {
      return new BlobStoreFileInputStream(find(key)) {};
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void shutdown() {}

  private LocalFsBlobStoreFile find(String key) throws IOException, KeyNotFoundException {
    var files = new FileBlobStoreImpl(directory, Map.of(Config.BLOBSTORE_CLEANUP_ENABLE, false));
    if (!files.exists("data_" + key)) {
      throw new WrappedKeyNotFoundException(key);
    }
    return files.read("data_" + key);
  }
}
