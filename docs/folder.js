// A page opened from a folder may not read the search index, so it offers no search.
if (location.protocol === "file:") document.querySelector("[role=search]").remove();
