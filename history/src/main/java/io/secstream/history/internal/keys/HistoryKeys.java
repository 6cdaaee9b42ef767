package io.secstream.history.internal.keys;

import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.Part;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * What one caller can open of an app's history: the owner all of it, and a recipient some results.
 */
public interface HistoryKeys {
  /** Every one that the app has had, oldest first; none for a recipient. */
  List<KeptContract> contracts();

  /** The app's, if the caller knows it. Results carry their own. */
  Optional<ZoneId> zone();

  /** Throws {@link HistoryException} or {@link KeyServiceException} if the key is not to be had. */
  ReadingKeys ofReadings(Part part);

  ResultKey ofResults(Part part);
}
