// This script shows a notice in a browser that is older than Chrome 109, Firefox 115 or Safari 16.4. It is no module and
// uses old syntax, so that any browser can run it.

(function () {
  // Each of these came with the version that it is named for, and the other two browsers had it by theirs.
  var chrome109 = "MathMLElement" in window;
  var safari164 = "DecompressionStream" in window;
  // Firefox 115 brought both. Chrome 109 has only the first, and Safari 16.4 only the second.
  var firefox115 = ("Response" in window && "json" in Response) || "with" in Array.prototype;
  if (!chrome109 || !safari164 || !firefox115) document.documentElement.className = "too-old";
})();
