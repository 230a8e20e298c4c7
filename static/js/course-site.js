// The two messages that a course site waits for: the assignment that was picked, and the end of a registration.
document.getElementById("reply")?.submit();
if (document.getElementById("registered"))
  (window.opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
