#include "secstream.h"

const char *secstream_status_text(secstream_status status) {
  switch (status) {
    case SECSTREAM_OK:
      return "no error";
    case SECSTREAM_BUNDLE_CUT_OFF:
      return "the key bundle is cut off; fetch it again";
    case SECSTREAM_BUNDLE_ALTERED:
      return "the key bundle is damaged or altered; fetch it again";
    case SECSTREAM_BUNDLE_TOO_NEW:
      return "the key bundle is of a newer format; upgrade the library";
    case SECSTREAM_BUNDLE_OLDER_EPOCH:
      return "the key bundle is of an older epoch than the one in use; keep that one";
    case SECSTREAM_BUNDLE_OF_ANOTHER:
      return "the key bundle was not made for this device";
    case SECSTREAM_LEFT_OUT:
      return "the contract needs a scheme, formulas, a time zone or a case mapping that this build "
             "lacks; build with it";
    case SECSTREAM_UNKNOWN_STREAM:
      return "the device was not enrolled for this stream";
    case SECSTREAM_UNKNOWN_FIELD:
      return "the stream has no such field, or derives it; leave it out";
    case SECSTREAM_WRONG_TYPE:
      return "the value is not of its field's type";
    case SECSTREAM_OUT_OF_RANGE:
      return "the value is outside what its field allows";
    case SECSTREAM_MISSING_VALUE:
      return "the reading must have its time and its device";
    case SECSTREAM_WRONG_DEVICE:
      return "the reading names another device than the keys are for";
    case SECSTREAM_OVERFLOW:
      return "a formula's values do not fit; raise formula_bytes";
    case SECSTREAM_NOT_FLUSHED:
      return "an envelope is still open; flush it first";
    case SECSTREAM_SHORT_OUTPUT:
      return "the output buffer is too short";
    case SECSTREAM_SHORT_MEMORY:
      return "the memory given is too small; secstream_measure says what a bundle needs";
    case SECSTREAM_NO_ENTROPY:
      return "the random generator failed; seed it first";
    case SECSTREAM_NO_CLOCK:
      return "the time is not known yet; set the clock first";
    case SECSTREAM_FULL:
      return "the buffer is full; send what it holds, or give it more room";
    case SECSTREAM_EMPTY:
      return "the buffer is empty";
    case SECSTREAM_STORAGE_FAILED:
      return "the storage cannot be read or written";
    case SECSTREAM_PLATFORM_FAILED:
      return "a function of the platform failed";
    case SECSTREAM_REVOKED:
      return "the device was revoked; enrol it again";
    case SECSTREAM_UNREACHABLE:
      return "the server cannot be reached; try again later";
    case SECSTREAM_REFUSED:
      return "the server refused the request";
    case SECSTREAM_INVALID_ARGUMENT:
      return "an argument is missing, malformed or given twice";
  }
  return "an unknown status";
}
